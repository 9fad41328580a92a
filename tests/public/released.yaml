# What has been released. Nothing here may go or become stricter.
# Written by `python -m tests.public.promises`.

commands:
  tickler: {}
  tickler --version: {takes_value: false}
  tickler -h: {takes_value: false}
  tickler --help: {takes_value: false}
  tickler chat: {}
  tickler chat --as: {takes_value: true}
  tickler chat -h: {takes_value: false}
  tickler chat --help: {takes_value: false}
  tickler say: {}
  tickler say --from: {required: true, takes_value: true}
  tickler say ARGUMENT1: {many: true, required: true}
  tickler say -h: {takes_value: false}
  tickler say --help: {takes_value: false}
  tickler serve: {}
  tickler serve --port: {least: 0, most: 65535, takes_value: true}
  tickler serve --host: {takes_value: true}
  tickler serve -h: {takes_value: false}
  tickler serve --help: {takes_value: false}
  tickler dispatch: {}
  tickler dispatch -h: {takes_value: false}
  tickler dispatch --help: {takes_value: false}
  tickler when: {}
  tickler when ARGUMENT1: {many: true, required: true}
  tickler when --tz: {takes_value: true}
  tickler when --now: {takes_value: true}
  tickler when --count: {least: 1, most: 1000, takes_value: true}
  tickler when --region: {takes_value: true}
  tickler when --json: {takes_value: false}
  tickler when -h: {takes_value: false}
  tickler when --help: {takes_value: false}
  tickler jobs: {}
  tickler jobs -h: {takes_value: false}
  tickler jobs --help: {takes_value: false}
  tickler jobs create: {}
  tickler jobs create --user: {required: true, takes_value: true}
  tickler jobs create --schedule: {required: true, takes_value: true}
  tickler jobs create --prompt: {required: true, takes_value: true}
  tickler jobs create --kind: {choices: [reminder, task], takes_value: true}
  tickler jobs create --watch: {takes_value: false}
  tickler jobs create --urgent: {takes_value: false}
  tickler jobs create --until-done: {takes_value: false}
  tickler jobs create --json: {takes_value: false}
  tickler jobs create -h: {takes_value: false}
  tickler jobs create --help: {takes_value: false}
  tickler jobs delete: {}
  tickler jobs delete --id: {required: true, takes_value: true}
  tickler jobs delete --user: {takes_value: true}
  tickler jobs delete --json: {takes_value: false}
  tickler jobs delete -h: {takes_value: false}
  tickler jobs delete --help: {takes_value: false}
  tickler jobs list: {}
  tickler jobs list --user: {takes_value: true}
  tickler jobs list --muted-only: {takes_value: false}
  tickler jobs list --all: {takes_value: false}
  tickler jobs list --json: {takes_value: false}
  tickler jobs list -h: {takes_value: false}
  tickler jobs list --help: {takes_value: false}
  tickler jobs mute: {}
  tickler jobs mute --id: {required: true, takes_value: true}
  tickler jobs mute --user: {takes_value: true}
  tickler jobs mute --json: {takes_value: false}
  tickler jobs mute --until: {required: true, takes_value: true}
  tickler jobs mute -h: {takes_value: false}
  tickler jobs mute --help: {takes_value: false}
  tickler jobs mute-pattern: {}
  tickler jobs mute-pattern --pattern: {required: true, takes_value: true}
  tickler jobs mute-pattern --until: {required: true, takes_value: true}
  tickler jobs mute-pattern --user: {takes_value: true}
  tickler jobs mute-pattern --all-users: {takes_value: false}
  tickler jobs mute-pattern --json: {takes_value: false}
  tickler jobs mute-pattern -h: {takes_value: false}
  tickler jobs mute-pattern --help: {takes_value: false}
  tickler jobs pause: {}
  tickler jobs pause --id: {required: true, takes_value: true}
  tickler jobs pause --user: {takes_value: true}
  tickler jobs pause --json: {takes_value: false}
  tickler jobs pause -h: {takes_value: false}
  tickler jobs pause --help: {takes_value: false}
  tickler jobs resume: {}
  tickler jobs resume --id: {required: true, takes_value: true}
  tickler jobs resume --user: {takes_value: true}
  tickler jobs resume --json: {takes_value: false}
  tickler jobs resume -h: {takes_value: false}
  tickler jobs resume --help: {takes_value: false}
  tickler jobs runs: {}
  tickler jobs runs --id: {required: true, takes_value: true}
  tickler jobs runs --user: {takes_value: true}
  tickler jobs runs --json: {takes_value: false}
  tickler jobs runs --limit: {least: 1, takes_value: true}
  tickler jobs runs -h: {takes_value: false}
  tickler jobs runs --help: {takes_value: false}
  tickler jobs show: {}
  tickler jobs show --id: {required: true, takes_value: true}
  tickler jobs show --user: {takes_value: true}
  tickler jobs show --json: {takes_value: false}
  tickler jobs show -h: {takes_value: false}
  tickler jobs show --help: {takes_value: false}
  tickler jobs trigger: {}
  tickler jobs trigger --id: {required: true, takes_value: true}
  tickler jobs trigger --user: {takes_value: true}
  tickler jobs trigger --json: {takes_value: false}
  tickler jobs trigger --preview: {takes_value: false}
  tickler jobs trigger -h: {takes_value: false}
  tickler jobs trigger --help: {takes_value: false}
  tickler jobs unmute: {}
  tickler jobs unmute --id: {required: true, takes_value: true}
  tickler jobs unmute --user: {takes_value: true}
  tickler jobs unmute --json: {takes_value: false}
  tickler jobs unmute -h: {takes_value: false}
  tickler jobs unmute --help: {takes_value: false}
  tickler jobs update: {}
  tickler jobs update --id: {required: true, takes_value: true}
  tickler jobs update --user: {takes_value: true}
  tickler jobs update --json: {takes_value: false}
  tickler jobs update --prompt: {takes_value: true}
  tickler jobs update --schedule: {takes_value: true}
  tickler jobs update --delivery-mode: {choices: [channel, dm], takes_value: true}
  tickler jobs update --urgent: {takes_value: false}
  tickler jobs update --not-urgent: {takes_value: false}
  tickler jobs update --until-done: {takes_value: false}
  tickler jobs update --no-until-done: {takes_value: false}
  tickler jobs update --late-limit: {takes_value: true}
  tickler jobs update -h: {takes_value: false}
  tickler jobs update --help: {takes_value: false}
  tickler users: {}
  tickler users -h: {takes_value: false}
  tickler users --help: {takes_value: false}
  tickler users connect: {}
  tickler users connect --user: {required: true, takes_value: true}
  tickler users connect ARGUMENT1: {choices: [ical, google, github], required: true}
  tickler users connect ARGUMENT2: {}
  tickler users connect --json: {takes_value: false}
  tickler users connect -h: {takes_value: false}
  tickler users connect --help: {takes_value: false}
  tickler users connections: {}
  tickler users connections --user: {required: true, takes_value: true}
  tickler users connections --json: {takes_value: false}
  tickler users connections -h: {takes_value: false}
  tickler users connections --help: {takes_value: false}
  tickler users delete: {}
  tickler users delete --user: {required: true, takes_value: true}
  tickler users delete --yes: {takes_value: false}
  tickler users delete -h: {takes_value: false}
  tickler users delete --help: {takes_value: false}
  tickler users disconnect: {}
  tickler users disconnect --user: {required: true, takes_value: true}
  tickler users disconnect ARGUMENT1: {choices: [ical, google, github], required: true}
  tickler users disconnect --label: {takes_value: true}
  tickler users disconnect -h: {takes_value: false}
  tickler users disconnect --help: {takes_value: false}
  tickler users invite: {}
  tickler users invite ARGUMENT1: {}
  tickler users invite --user: {takes_value: true}
  tickler users invite --tz: {takes_value: true}
  tickler users invite --timezone: {takes_value: true}
  tickler users invite --name: {takes_value: true}
  tickler users invite --json: {takes_value: false}
  tickler users invite -h: {takes_value: false}
  tickler users invite --help: {takes_value: false}
  tickler users list: {}
  tickler users list --json: {takes_value: false}
  tickler users list -h: {takes_value: false}
  tickler users list --help: {takes_value: false}
  tickler users set: {}
  tickler users set --user: {required: true, takes_value: true}
  tickler users set --tz: {takes_value: true}
  tickler users set --timezone: {takes_value: true}
  tickler users set --name: {takes_value: true}
  tickler users set --place: {takes_value: true}
  tickler users set --daily-cap: {least: 0, most: 1000000.0, takes_value: true}
  tickler users set --json: {takes_value: false}
  tickler users set -h: {takes_value: false}
  tickler users set --help: {takes_value: false}
  tickler secrets: {}
  tickler secrets -h: {takes_value: false}
  tickler secrets --help: {takes_value: false}
  tickler secrets set: {}
  tickler secrets set ARGUMENT1: {required: true}
  tickler secrets set ARGUMENT2: {}
  tickler secrets set --path: {takes_value: true}
  tickler secrets set -h: {takes_value: false}
  tickler secrets set --help: {takes_value: false}
  tickler doctor: {}
  tickler doctor --json: {takes_value: false}
  tickler doctor -h: {takes_value: false}
  tickler doctor --help: {takes_value: false}
  tickler status: {}
  tickler status --json: {takes_value: false}
  tickler status -h: {takes_value: false}
  tickler status --help: {takes_value: false}
  tickler usage: {}
  tickler usage --user: {takes_value: true}
  tickler usage --days: {least: 1, most: 90, takes_value: true}
  tickler usage --json: {takes_value: false}
  tickler usage -h: {takes_value: false}
  tickler usage --help: {takes_value: false}
  tickler export: {}
  tickler export ARGUMENT1: {required: true}
  tickler export --json: {takes_value: false}
  tickler export -h: {takes_value: false}
  tickler export --help: {takes_value: false}
  tickler import: {}
  tickler import ARGUMENT1: {required: true}
  tickler import --json: {takes_value: false}
  tickler import -h: {takes_value: false}
  tickler import --help: {takes_value: false}

json_output:
  when: {exits: 0}
  when .: {types: [object]}
  when .description: {types: [string]}
  when .cronExpression: {types: [string]}
  when .timezone: {types: [string]}
  when .next: {types: [array]}
  'when .next[]': {types: [string]}
  when .notes: {types: [array]}
  when (refused): {exits: 1}
  when (refused) .: {types: [object]}
  when (refused) .error: {types: [string]}
  when (wrong usage): {exits: 2}
  users invite: {exits: 0}
  users invite .: {types: [object]}
  users invite .user: {types: [string]}
  users invite .name: {types: [string]}
  users invite .timezone: {types: [string]}
  users invite .timezoneIsGuess: {types: [boolean]}
  users invite .place: {}
  users invite .invited: {types: [boolean]}
  users invite .optedOut: {types: [boolean]}
  users invite .welcome: {types: [string]}
  users set: {exits: 0}
  users set .: {types: [object]}
  users set .user: {types: [string]}
  users set .name: {types: [string]}
  users set .timezone: {types: [string]}
  users set .timezoneIsGuess: {types: [boolean]}
  users set .place: {types: [string]}
  users set .invited: {types: [boolean]}
  users set .optedOut: {types: [boolean]}
  users list: {exits: 0}
  users list .: {types: [array]}
  'users list .[]': {types: [object]}
  'users list .[].user': {types: [string]}
  'users list .[].name': {types: [string]}
  'users list .[].timezone': {types: [string]}
  'users list .[].timezoneIsGuess': {types: [boolean]}
  'users list .[].place': {types: [string]}
  'users list .[].invited': {types: [boolean]}
  'users list .[].optedOut': {types: [boolean]}
  users connect: {exits: 0}
  users connect .: {types: [object]}
  users connect .kind: {types: [string]}
  users connect .label: {types: [string]}
  users connections: {exits: 0}
  users connections .: {types: [array]}
  'users connections .[]': {types: [object]}
  'users connections .[].kind': {types: [string]}
  'users connections .[].label': {types: [string]}
  'users connections .[].problem': {}
  jobs create: {exits: 0}
  jobs create .: {types: [object]}
  jobs create .id: {types: [string]}
  jobs create .user: {types: [string]}
  jobs create .userRequest: {types: [string]}
  jobs create .prompt: {types: [string]}
  jobs create .kind: {types: [string]}
  jobs create .watch: {types: [boolean]}
  jobs create .schedule: {types: [string]}
  jobs create .cronExpression: {types: [string]}
  jobs create .timezone: {types: [string]}
  jobs create .status: {types: [string]}
  jobs create .nextRunAt: {types: [string]}
  jobs create .lastRunAt: {}
  jobs create .runCount: {types: [number]}
  jobs create .mutedFrom: {}
  jobs create .mutedUntil: {}
  jobs create .target: {types: [string]}
  jobs create .deliveryMode: {types: [string]}
  jobs create .urgent: {types: [boolean]}
  jobs create .untilDone: {types: [boolean]}
  jobs create .learnings: {types: [string]}
  jobs trigger: {exits: 0}
  jobs trigger .: {types: [object]}
  jobs trigger .id: {types: [string]}
  jobs trigger .user: {types: [string]}
  jobs trigger .userRequest: {types: [string]}
  jobs trigger .prompt: {types: [string]}
  jobs trigger .kind: {types: [string]}
  jobs trigger .watch: {types: [boolean]}
  jobs trigger .schedule: {types: [string]}
  jobs trigger .cronExpression: {types: [string]}
  jobs trigger .timezone: {types: [string]}
  jobs trigger .status: {types: [string]}
  jobs trigger .nextRunAt: {types: [string]}
  jobs trigger .lastRunAt: {types: [string]}
  jobs trigger .runCount: {types: [number]}
  jobs trigger .mutedFrom: {}
  jobs trigger .mutedUntil: {}
  jobs trigger .target: {types: [string]}
  jobs trigger .deliveryMode: {types: [string]}
  jobs trigger .urgent: {types: [boolean]}
  jobs trigger .untilDone: {types: [boolean]}
  jobs trigger .learnings: {types: [string]}
  jobs update: {exits: 0}
  jobs update .: {types: [object]}
  jobs update .id: {types: [string]}
  jobs update .user: {types: [string]}
  jobs update .userRequest: {types: [string]}
  jobs update .prompt: {types: [string]}
  jobs update .kind: {types: [string]}
  jobs update .watch: {types: [boolean]}
  jobs update .schedule: {types: [string]}
  jobs update .cronExpression: {types: [string]}
  jobs update .timezone: {types: [string]}
  jobs update .status: {types: [string]}
  jobs update .nextRunAt: {types: [string]}
  jobs update .lastRunAt: {types: [string]}
  jobs update .runCount: {types: [number]}
  jobs update .mutedFrom: {}
  jobs update .mutedUntil: {}
  jobs update .target: {types: [string]}
  jobs update .deliveryMode: {types: [string]}
  jobs update .urgent: {types: [boolean]}
  jobs update .untilDone: {types: [boolean]}
  jobs update .learnings: {types: [string]}
  jobs mute: {exits: 0}
  jobs mute .: {types: [object]}
  jobs mute .id: {types: [string]}
  jobs mute .user: {types: [string]}
  jobs mute .userRequest: {types: [string]}
  jobs mute .prompt: {types: [string]}
  jobs mute .kind: {types: [string]}
  jobs mute .watch: {types: [boolean]}
  jobs mute .schedule: {types: [string]}
  jobs mute .cronExpression: {types: [string]}
  jobs mute .timezone: {types: [string]}
  jobs mute .status: {types: [string]}
  jobs mute .nextRunAt: {types: [string]}
  jobs mute .lastRunAt: {types: [string]}
  jobs mute .runCount: {types: [number]}
  jobs mute .mutedFrom: {types: [string]}
  jobs mute .mutedUntil: {types: [string]}
  jobs mute .target: {types: [string]}
  jobs mute .deliveryMode: {types: [string]}
  jobs mute .urgent: {types: [boolean]}
  jobs mute .untilDone: {types: [boolean]}
  jobs mute .learnings: {types: [string]}
  jobs mute-pattern: {exits: 0}
  jobs mute-pattern .: {types: [object]}
  jobs mute-pattern .count: {types: [number]}
  jobs mute-pattern .jobs: {types: [array]}
  'jobs mute-pattern .jobs[]': {types: [object]}
  'jobs mute-pattern .jobs[].id': {types: [string]}
  'jobs mute-pattern .jobs[].user': {types: [string]}
  'jobs mute-pattern .jobs[].userRequest': {types: [string]}
  'jobs mute-pattern .jobs[].prompt': {types: [string]}
  'jobs mute-pattern .jobs[].kind': {types: [string]}
  'jobs mute-pattern .jobs[].watch': {types: [boolean]}
  'jobs mute-pattern .jobs[].schedule': {types: [string]}
  'jobs mute-pattern .jobs[].cronExpression': {types: [string]}
  'jobs mute-pattern .jobs[].timezone': {types: [string]}
  'jobs mute-pattern .jobs[].status': {types: [string]}
  'jobs mute-pattern .jobs[].nextRunAt': {types: [string]}
  'jobs mute-pattern .jobs[].lastRunAt': {types: [string]}
  'jobs mute-pattern .jobs[].runCount': {types: [number]}
  'jobs mute-pattern .jobs[].mutedFrom': {types: [string]}
  'jobs mute-pattern .jobs[].mutedUntil': {types: [string]}
  'jobs mute-pattern .jobs[].target': {types: [string]}
  'jobs mute-pattern .jobs[].deliveryMode': {types: [string]}
  'jobs mute-pattern .jobs[].urgent': {types: [boolean]}
  'jobs mute-pattern .jobs[].untilDone': {types: [boolean]}
  'jobs mute-pattern .jobs[].learnings': {types: [string]}
  jobs list: {exits: 0}
  jobs list .: {types: [array]}
  'jobs list .[]': {types: [object]}
  'jobs list .[].id': {types: [string]}
  'jobs list .[].user': {types: [string]}
  'jobs list .[].userRequest': {types: [string]}
  'jobs list .[].prompt': {types: [string]}
  'jobs list .[].kind': {types: [string]}
  'jobs list .[].watch': {types: [boolean]}
  'jobs list .[].schedule': {types: [string]}
  'jobs list .[].cronExpression': {types: [string]}
  'jobs list .[].timezone': {types: [string]}
  'jobs list .[].status': {types: [string]}
  'jobs list .[].nextRunAt': {types: [string]}
  'jobs list .[].lastRunAt': {types: [string]}
  'jobs list .[].runCount': {types: [number]}
  'jobs list .[].mutedFrom': {types: [string]}
  'jobs list .[].mutedUntil': {types: [string]}
  'jobs list .[].target': {types: [string]}
  'jobs list .[].deliveryMode': {types: [string]}
  'jobs list .[].urgent': {types: [boolean]}
  'jobs list .[].untilDone': {types: [boolean]}
  'jobs list .[].learnings': {types: [string]}
  jobs show: {exits: 0}
  jobs show .: {types: [object]}
  jobs show .id: {types: [string]}
  jobs show .user: {types: [string]}
  jobs show .userRequest: {types: [string]}
  jobs show .prompt: {types: [string]}
  jobs show .kind: {types: [string]}
  jobs show .watch: {types: [boolean]}
  jobs show .schedule: {types: [string]}
  jobs show .cronExpression: {types: [string]}
  jobs show .timezone: {types: [string]}
  jobs show .status: {types: [string]}
  jobs show .nextRunAt: {types: [string]}
  jobs show .lastRunAt: {types: [string]}
  jobs show .runCount: {types: [number]}
  jobs show .mutedFrom: {types: [string]}
  jobs show .mutedUntil: {types: [string]}
  jobs show .target: {types: [string]}
  jobs show .deliveryMode: {types: [string]}
  jobs show .urgent: {types: [boolean]}
  jobs show .untilDone: {types: [boolean]}
  jobs show .learnings: {types: [string]}
  jobs runs: {exits: 0}
  jobs runs .: {types: [array]}
  'jobs runs .[]': {types: [object]}
  'jobs runs .[].dueAt': {types: [string]}
  'jobs runs .[].outcome': {types: [string]}
  'jobs runs .[].reason': {types: [string]}
  'jobs runs .[].cause': {types: [string]}
  'jobs runs .[].stage': {types: [string]}
  'jobs runs .[].attempts': {types: [number]}
  'jobs runs .[].missed': {types: [number]}
  'jobs runs .[].durationSeconds': {types: [number]}
  'jobs runs .[].costDollars': {types: [number]}
  'jobs runs .[].doneAt': {types: [string]}
  jobs unmute: {exits: 0}
  jobs unmute .: {types: [object]}
  jobs unmute .id: {types: [string]}
  jobs unmute .user: {types: [string]}
  jobs unmute .userRequest: {types: [string]}
  jobs unmute .prompt: {types: [string]}
  jobs unmute .kind: {types: [string]}
  jobs unmute .watch: {types: [boolean]}
  jobs unmute .schedule: {types: [string]}
  jobs unmute .cronExpression: {types: [string]}
  jobs unmute .timezone: {types: [string]}
  jobs unmute .status: {types: [string]}
  jobs unmute .nextRunAt: {types: [string]}
  jobs unmute .lastRunAt: {types: [string]}
  jobs unmute .runCount: {types: [number]}
  jobs unmute .mutedFrom: {}
  jobs unmute .mutedUntil: {}
  jobs unmute .target: {types: [string]}
  jobs unmute .deliveryMode: {types: [string]}
  jobs unmute .urgent: {types: [boolean]}
  jobs unmute .untilDone: {types: [boolean]}
  jobs unmute .learnings: {types: [string]}
  jobs pause: {exits: 0}
  jobs pause .: {types: [object]}
  jobs pause .id: {types: [string]}
  jobs pause .user: {types: [string]}
  jobs pause .userRequest: {types: [string]}
  jobs pause .prompt: {types: [string]}
  jobs pause .kind: {types: [string]}
  jobs pause .watch: {types: [boolean]}
  jobs pause .schedule: {types: [string]}
  jobs pause .cronExpression: {types: [string]}
  jobs pause .timezone: {types: [string]}
  jobs pause .status: {types: [string]}
  jobs pause .nextRunAt: {}
  jobs pause .lastRunAt: {types: [string]}
  jobs pause .runCount: {types: [number]}
  jobs pause .mutedFrom: {}
  jobs pause .mutedUntil: {}
  jobs pause .target: {types: [string]}
  jobs pause .deliveryMode: {types: [string]}
  jobs pause .urgent: {types: [boolean]}
  jobs pause .untilDone: {types: [boolean]}
  jobs pause .learnings: {types: [string]}
  jobs resume: {exits: 0}
  jobs resume .: {types: [object]}
  jobs resume .id: {types: [string]}
  jobs resume .user: {types: [string]}
  jobs resume .userRequest: {types: [string]}
  jobs resume .prompt: {types: [string]}
  jobs resume .kind: {types: [string]}
  jobs resume .watch: {types: [boolean]}
  jobs resume .schedule: {types: [string]}
  jobs resume .cronExpression: {types: [string]}
  jobs resume .timezone: {types: [string]}
  jobs resume .status: {types: [string]}
  jobs resume .nextRunAt: {types: [string]}
  jobs resume .lastRunAt: {types: [string]}
  jobs resume .runCount: {types: [number]}
  jobs resume .mutedFrom: {}
  jobs resume .mutedUntil: {}
  jobs resume .target: {types: [string]}
  jobs resume .deliveryMode: {types: [string]}
  jobs resume .urgent: {types: [boolean]}
  jobs resume .untilDone: {types: [boolean]}
  jobs resume .learnings: {types: [string]}
  jobs show (refused): {exits: 1}
  jobs show (refused) .: {types: [object]}
  jobs show (refused) .error: {types: [string]}
  status: {exits: 0}
  status .: {types: [object]}
  status .lastTickAt: {types: [string]}
  status .overdue: {types: [number]}
  status .oldestOverdueAt: {types: [string]}
  status .failureCount: {types: [number]}
  status .recentFailures: {types: [array]}
  'status .recentFailures[]': {types: [object]}
  'status .recentFailures[].dueAt': {types: [string]}
  'status .recentFailures[].jobId': {types: [string]}
  'status .recentFailures[].user': {types: [string]}
  'status .recentFailures[].outcome': {types: [string]}
  'status .recentFailures[].stage': {types: [string]}
  'status .recentFailures[].reason': {types: [string]}
  usage: {exits: 0}
  usage .: {types: [object]}
  usage .since: {types: [string]}
  usage .modelCalls: {types: [number]}
  usage .modelDollars: {types: [number]}
  usage .modelDollarsToday: {types: [number]}
  usage .messages: {types: [number]}
  usage .messageDollars: {types: [number]}
  usage .users: {types: [array]}
  'usage .users[]': {types: [object]}
  'usage .users[].user': {types: [string]}
  'usage .users[].modelCalls': {types: [number]}
  'usage .users[].modelDollars': {types: [number]}
  'usage .users[].modelDollarsToday': {types: [number]}
  'usage .users[].messages': {types: [number]}
  'usage .users[].messageDollars': {types: [number]}
  jobs delete: {exits: 0}
  jobs delete .: {types: [object]}
  jobs delete .id: {types: [string]}
  jobs delete .user: {types: [string]}
  jobs delete .userRequest: {types: [string]}
  jobs delete .prompt: {types: [string]}
  jobs delete .kind: {types: [string]}
  jobs delete .watch: {types: [boolean]}
  jobs delete .schedule: {types: [string]}
  jobs delete .cronExpression: {types: [string]}
  jobs delete .timezone: {types: [string]}
  jobs delete .status: {types: [string]}
  jobs delete .nextRunAt: {}
  jobs delete .lastRunAt: {types: [string]}
  jobs delete .runCount: {types: [number]}
  jobs delete .mutedFrom: {}
  jobs delete .mutedUntil: {}
  jobs delete .target: {types: [string]}
  jobs delete .deliveryMode: {types: [string]}
  jobs delete .urgent: {types: [boolean]}
  jobs delete .untilDone: {types: [boolean]}
  jobs delete .learnings: {types: [string]}
  doctor: {exits: 0}
  doctor .: {types: [array]}
  'doctor .[]': {types: [object]}
  'doctor .[].check': {types: [string]}
  'doctor .[].ok': {types: [boolean]}
  'doctor .[].detail': {types: [string]}
  export: {exits: 0}
  export .: {types: [object]}
  export .exported: {types: [number]}
  import: {exits: 0}
  import .: {types: [object]}
  import .added: {types: [number]}
  import .unchanged: {types: [number]}
  import .kept: {types: [number]}

addresses:
  '+14155550130': {is: 'sms:+14155550130'}
  'sms:+14155550131': {is: 'sms:+14155550131'}
  'whatsapp:+14155550132': {is: 'whatsapp:+14155550132'}
  'slack:T1/U1': {is: 'slack:T1/U1'}
  'telegram:1001': {is: 'telegram:1001'}
  'console:me': {is: 'console:me'}

routes:
  POST /twilio/inbound: {answers: 200}
  POST /twilio/inbound (unsigned): {answers: 403}
  POST /twilio/status: {answers: 200}
  POST /twilio/status (unsigned): {answers: 403}
  POST /telegram/inbound: {answers: 200}
  POST /telegram/inbound (unsigned): {answers: 403}
  POST /slack/events: {answers: 200}
  POST /slack/events (unsigned): {answers: 403}
  POST /slack/interactions: {answers: 200}
  POST /slack/interactions (unsigned): {answers: 403}
  POST /cron/run: {answers: 200}
  POST /cron/run .: {types: [object]}
  POST /cron/run .enqueued: {types: [number]}
  POST /cron/run (wrong token): {answers: 401}
  GET /health: {answers: 200}
  GET /health .: {types: [object]}
  GET /health .ok: {types: [boolean]}
  GET /health .trouble: {}
  GET /google/callback: {answers: 303}
  POST /twilio/inbound (too large): {answers: 413}
  POST /cron/run (no token set): {answers: 403}

settings:
  TICKLER_DB: {}
  TICKLER_TABLE: {}
  TICKLER_INBOX_QUEUE: {}
  TICKLER_WORK_QUEUE: {}
  TICKLER_TASKS_QUEUE: {}
  TICKLER_SECRETS_PATH: {}
  TICKLER_ALLOW: {}
  TICKLER_TIMEZONE: {}
  TICKLER_PUBLIC_URL: {}
  TICKLER_CRON_TOKEN: {}
  TICKLER_LOG_LEVEL: {}
  ANTHROPIC_API_KEY: {}
  ANTHROPIC_BASE_URL: {}
  TICKLER_MODEL: {}
  TICKLER_FAST_MODEL: {}
  TICKLER_WEB_SEARCH: {}
  TICKLER_USER_DAILY_CAP: {}
  TICKLER_DAILY_CAP: {}
  TICKLER_MIN_TASK_MINUTES: {}
  TWILIO_ACCOUNT_SID: {}
  TWILIO_AUTH_TOKEN: {}
  TWILIO_SIGNING_KEY: {}
  TWILIO_SMS_FROM: {}
  TWILIO_WHATSAPP_FROM: {}
  TWILIO_WHATSAPP_TEMPLATE: {}
  TWILIO_BASE_URL: {}
  SLACK_BOT_TOKEN: {}
  SLACK_SIGNING_SECRET: {}
  SLACK_APP_TOKEN: {}
  SLACK_BASE_URL: {}
  TELEGRAM_BOT_TOKEN: {}
  TELEGRAM_WEBHOOK_SECRET: {}
  TELEGRAM_BASE_URL: {}
  TICKLER_FETCH_ALLOW: {}
  TICKLER_MCP: {}
  OPEN_METEO_BASE_URL: {}
  OPEN_METEO_GEOCODING_URL: {}
  GITHUB_BASE_URL: {}
  GOOGLE_CLIENT_ID: {}
  GOOGLE_CLIENT_SECRET: {}
  GOOGLE_BASE_URL: {}
  GOOGLE_TOKEN_URL: {}
  GOOGLE_AUTH_URL: {}

tools:
  chat create_scheduled_job: {}
  chat create_scheduled_job prompt: {required: true, types: [string]}
  chat create_scheduled_job schedule: {required: true, types: [string]}
  chat create_scheduled_job kind: {choices: [reminder, task], types: [string]}
  chat create_scheduled_job user_request: {types: [string]}
  chat create_scheduled_job watch: {types: [boolean]}
  chat create_scheduled_job delivery_mode: {choices: [channel, dm], types: [string]}
  chat create_scheduled_job urgent: {types: [boolean]}
  chat create_scheduled_job until_done: {types: [boolean]}
  chat create_scheduled_job repeat_minutes: {types: [integer]}
  chat create_scheduled_job repeat_limit: {types: [integer]}
  chat create_scheduled_job notify_here: {types: [boolean]}
  chat list_scheduled_jobs: {}
  chat list_scheduled_jobs muted_only: {types: [boolean]}
  chat update_scheduled_job: {}
  chat update_scheduled_job job_id: {required: true, types: [string]}
  chat update_scheduled_job prompt: {types: [string]}
  chat update_scheduled_job schedule: {types: [string]}
  chat update_scheduled_job enabled: {types: [boolean]}
  chat update_scheduled_job delivery_mode: {choices: [channel, dm], types: [string]}
  chat update_scheduled_job urgent: {types: [boolean]}
  chat update_scheduled_job until_done: {types: [boolean]}
  chat update_scheduled_job repeat_minutes: {types: [integer]}
  chat update_scheduled_job repeat_limit: {types: [integer]}
  chat update_scheduled_job notify_here: {types: [boolean]}
  chat update_scheduled_job drop_if_late_minutes: {types: [integer]}
  chat update_scheduled_job clear_learnings: {types: [boolean]}
  chat delete_scheduled_job: {}
  chat delete_scheduled_job job_id: {required: true, types: [string]}
  chat trigger_scheduled_job: {}
  chat trigger_scheduled_job job_id: {required: true, types: [string]}
  chat trigger_scheduled_job preview: {types: [boolean]}
  chat get_job_history: {}
  chat get_job_history job_id: {required: true, types: [string]}
  chat get_job_learnings: {}
  chat get_job_learnings job_id: {required: true, types: [string]}
  chat undo_last_change: {}
  chat mute_scheduled_jobs: {}
  chat mute_scheduled_jobs until: {required: true, types: [string]}
  chat mute_scheduled_jobs pattern: {types: [string]}
  chat mute_scheduled_jobs job_ids: {types: [array]}
  'chat mute_scheduled_jobs job_ids []': {types: [string]}
  chat mute_scheduled_jobs everything: {types: [boolean]}
  chat unmute_scheduled_jobs: {}
  chat unmute_scheduled_jobs pattern: {types: [string]}
  chat unmute_scheduled_jobs job_ids: {types: [array]}
  'chat unmute_scheduled_jobs job_ids []': {types: [string]}
  chat unmute_scheduled_jobs skips: {types: [boolean]}
  chat skip_scheduled_jobs: {}
  chat skip_scheduled_jobs days: {types: [string]}
  chat skip_scheduled_jobs pattern: {types: [string]}
  chat skip_scheduled_jobs job_ids: {types: [array]}
  'chat skip_scheduled_jobs job_ids []': {types: [string]}
  chat snooze_delivery: {}
  chat snooze_delivery until: {types: [string]}
  chat snooze_delivery job_id: {types: [string]}
  chat mark_done: {}
  chat mark_done job_id: {types: [string]}
  chat set_user_config: {}
  chat set_user_config name: {types: [string]}
  chat set_user_config timezone: {types: [string]}
  chat set_user_config timezone_until: {types: [string]}
  chat set_user_config place: {types: [string]}
  chat set_user_config units: {choices: [metric, imperial], types: [string]}
  chat set_user_config quiet_hours: {types: [string]}
  chat set_user_config prefix: {types: [string]}
  chat remember_note: {}
  chat remember_note note: {required: true, types: [string]}
  chat forget_note: {}
  chat forget_note words: {types: [string]}
  chat delete_user_data: {}
  chat send_week_link: {}
  chat send_week_link connections: {types: [boolean]}
  chat generate_ui: {}
  chat generate_ui title: {required: true, types: [string]}
  chat generate_ui html: {required: true, types: [string]}
  chat resolve_date: {}
  chat resolve_date phrase: {required: true, types: [string]}
  chat get_weather: {}
  chat get_weather place: {types: [string]}
  chat get_weather start_date: {types: [string]}
  chat get_weather end_date: {types: [string]}
  chat fetch_page: {}
  chat fetch_page url: {required: true, types: [string]}
  chat fetch_page part: {least: 1, types: [integer]}
  chat get_calendar_events: {}
  chat get_calendar_events start_date: {types: [string]}
  chat get_calendar_events end_date: {types: [string]}
  chat create_calendar_event: {}
  chat create_calendar_event title: {required: true, types: [string]}
  chat create_calendar_event start: {required: true, types: [string]}
  chat create_calendar_event end: {types: [string]}
  chat create_calendar_event location: {types: [string]}
  chat get_pull_requests: {}
  chat search_github: {}
  chat search_github query: {least: 1, most: 500, required: true, types: [string]}
  chat search_github older_than_days: {least: 0, most: 10000, types: [number]}
  chat search_github page: {least: 1, most: 20, types: [integer]}
  chat get_slack_history: {}
  chat get_slack_history channel: {required: true, types: [string]}
  chat get_slack_history since: {types: [string]}
  chat get_slack_history until: {types: [string]}
  chat web_search: {}
  run update_learnings: {}
  run update_learnings text: {required: true, types: [string]}
  run resolve_date: {}
  run resolve_date phrase: {required: true, types: [string]}
  run get_weather: {}
  run get_weather place: {types: [string]}
  run get_weather start_date: {types: [string]}
  run get_weather end_date: {types: [string]}
  run fetch_page: {}
  run fetch_page url: {required: true, types: [string]}
  run fetch_page part: {least: 1, types: [integer]}
  run get_calendar_events: {}
  run get_calendar_events start_date: {types: [string]}
  run get_calendar_events end_date: {types: [string]}
  run get_pull_requests: {}
  run search_github: {}
  run search_github query: {least: 1, most: 500, required: true, types: [string]}
  run search_github older_than_days: {least: 0, most: 10000, types: [number]}
  run search_github page: {least: 1, most: 20, types: [integer]}
  run get_slack_history: {}
  run get_slack_history channel: {required: true, types: [string]}
  run get_slack_history since: {types: [string]}
  run get_slack_history until: {types: [string]}
  run web_search: {}
  watch update_learnings: {}
  watch update_learnings text: {required: true, types: [string]}
  watch stay_silent: {}
  watch stay_silent reason: {required: true, types: [string]}
  watch finish_job: {}
  watch finish_job reason: {required: true, types: [string]}
  watch resolve_date: {}
  watch resolve_date phrase: {required: true, types: [string]}
  watch get_weather: {}
  watch get_weather place: {types: [string]}
  watch get_weather start_date: {types: [string]}
  watch get_weather end_date: {types: [string]}
  watch fetch_page: {}
  watch fetch_page url: {required: true, types: [string]}
  watch fetch_page part: {least: 1, types: [integer]}
  watch get_calendar_events: {}
  watch get_calendar_events start_date: {types: [string]}
  watch get_calendar_events end_date: {types: [string]}
  watch get_pull_requests: {}
  watch search_github: {}
  watch search_github query: {least: 1, most: 500, required: true, types: [string]}
  watch search_github older_than_days: {least: 0, most: 10000, types: [number]}
  watch search_github page: {least: 1, most: 20, types: [integer]}
  watch get_slack_history: {}
  watch get_slack_history channel: {required: true, types: [string]}
  watch get_slack_history since: {types: [string]}
  watch get_slack_history until: {types: [string]}
  watch web_search: {}

template:
  Parameters: {}
  Parameters Allow: {types: [String]}
  Parameters Timezone: {types: [String]}
  Parameters TwilioSmsFrom: {types: [String]}
  Parameters TwilioWhatsappFrom: {types: [String]}
  Parameters AlarmEmail: {pattern: '^(\S+@\S+)?$', types: [String]}
  Parameters PublicUrl: {pattern: '^(https://\S*[^/\s])?$', types: [String]}
  Parameters SecretsPath: {pattern: '^(/[\w.-]+)+$', types: [String]}
  Parameters Architecture: {choices: [arm64, x86_64], types: [String]}
  Parameters InboxConcurrency: {least: 2, most: 1000, types: [Number]}
  Parameters WorkConcurrency: {least: 2, most: 1000, types: [Number]}
  Parameters TasksConcurrency: {least: 2, most: 1000, types: [Number]}
  Parameters LogRetentionDays: {choices: [1, 3, 7, 14, 30, 60, 90, 180, 365], types: [Number]}
  Outputs Url: {}
  Outputs TableName: {}
  Outputs DispatcherName: {}

log_events:
  job_execution_start .: {types: [object]}
  job_execution_start .job_id: {types: [string]}
  job_execution_start .schedule: {types: [string]}
  job_execution_start .timezone: {types: [string]}
  job_execution_start .next_run_at: {types: [string]}
  job_execution_start .stage: {types: [string]}
  job_execution_start .outcome: {types: [string]}
  job_execution_start .late_ms: {types: [number]}
  job_execution_start .duration_ms: {types: [number]}
  job_execution_error .: {types: [object]}
  job_execution_error .job_id: {types: [string]}
  job_execution_error .schedule: {types: [string]}
  job_execution_error .timezone: {types: [string]}
  job_execution_error .next_run_at: {types: [string]}
  job_execution_error .stage: {types: [string]}
  job_execution_error .outcome: {types: [string]}
  job_execution_error .late_ms: {types: [number]}
  job_execution_error .duration_ms: {types: [number]}
  job_execution_success .: {types: [object]}
  job_execution_success .job_id: {types: [string]}
  job_execution_success .schedule: {types: [string]}
  job_execution_success .timezone: {types: [string]}
  job_execution_success .next_run_at: {types: [string]}
  job_execution_success .stage: {types: [string]}
  job_execution_success .outcome: {types: [string]}
  job_execution_success .late_ms: {types: [number]}
  job_execution_success .duration_ms: {types: [number]}

python_names:
  DayRange: {callable: true}
  DayRange first: {by_name: true, position: 1, required: true}
  DayRange last: {by_name: true, position: 2, required: true}
  DayRange notes: {by_name: true, position: 3, required: true}
  DayRange.first: {callable: false}
  DayRange.last: {callable: false}
  DayRange.notes: {callable: false}
  NoSchedule: {types: [ScheduleError, ValueError, Exception]}
  Reading: {callable: true}
  Reading schedule: {by_name: true, position: 1, required: true}
  Reading notes: {by_name: true, position: 2}
  Reading.moment: {callable: false}
  Reading.notes: {callable: false}
  Schedule: {callable: true}
  Schedule timezone: {by_name: true, required: true}
  Schedule pinned: {by_name: true}
  Schedule moments: {by_name: true}
  Schedule rules: {by_name: true}
  Schedule start: {by_name: true}
  Schedule end: {by_name: true}
  Schedule skip_days: {by_name: true}
  Schedule skip_dates: {by_name: true}
  Schedule skip_holidays: {by_name: true}
  Schedule cron: {by_name: true}
  Schedule rrule: {by_name: true}
  Schedule.cron_expression: {callable: false}
  Schedule.describe: {callable: true}
  Schedule.in_zone: {callable: true}
  Schedule.in_zone zone: {by_name: true, position: 1, required: true}
  Schedule.is_interval: {callable: false}
  Schedule.next_after: {callable: true}
  Schedule.next_after after: {by_name: true, position: 1, required: true}
  Schedule.occurrences: {callable: true}
  Schedule.occurrences after: {by_name: true, position: 1, required: true}
  Schedule.repeats: {callable: false}
  Schedule.zone: {callable: false}
  ScheduleError: {types: [ValueError, Exception]}
  ZoneError: {types: [ScheduleError, ValueError, Exception]}
  country_of: {callable: true}
  country_of key: {by_name: true, position: 1, required: true}
  find_region: {callable: true}
  find_region text: {by_name: true, position: 1, required: true}
  find_zone: {callable: true}
  find_zone text: {by_name: true, position: 1, required: true}
  parse: {callable: true}
  parse phrase: {by_name: true, position: 1, required: true}
  parse zone: {by_name: true, position: 2, required: true}
  parse now: {by_name: true, position: 3, required: true}
  parse region: {by_name: true}
  parse_duration: {callable: true}
  parse_duration phrase: {by_name: true, position: 1, required: true}
  parse_hours: {callable: true}
  parse_hours phrase: {by_name: true, position: 1, required: true}
  parse_moment: {callable: true}
  parse_moment phrase: {by_name: true, position: 1, required: true}
  parse_moment zone: {by_name: true, position: 2, required: true}
  parse_moment now: {by_name: true, position: 3, required: true}
  parse_moment default_time: {by_name: true}
  parse_moment region: {by_name: true}
  read: {callable: true}
  read phrase: {by_name: true, position: 1, required: true}
  read zone: {by_name: true, position: 2, required: true}
  read now: {by_name: true, position: 3, required: true}
  read region: {by_name: true}
  read_days: {callable: true}
  read_days phrase: {by_name: true, position: 1, required: true}
  read_days zone: {by_name: true, position: 2, required: true}
  read_days now: {by_name: true, position: 3, required: true}
  read_days region: {by_name: true}
  resolve: {callable: true}
  resolve phrase: {by_name: true, position: 1, required: true}
  resolve zone: {by_name: true, position: 2, required: true}
  resolve now: {by_name: true, position: 3, required: true}
  resolve region: {by_name: true}
  say_duration: {callable: true}
  say_duration duration: {by_name: true, position: 1, required: true}
  say_moment: {callable: true}
  say_moment moment: {by_name: true, position: 1, required: true}
  say_moment zone: {by_name: true, position: 2, required: true}
  say_moment now: {by_name: true, position: 3, required: true}
  say_time: {callable: true}
  say_time clock: {by_name: true, position: 1, required: true}
  split_request: {callable: true}
  split_request text: {by_name: true, position: 1, required: true}
  split_request zone: {by_name: true, position: 2, required: true}
  split_request now: {by_name: true, position: 3, required: true}
  split_request region: {by_name: true}
  to_instant: {callable: true}
  to_instant wall: {by_name: true, position: 1, required: true}
  to_instant zone: {by_name: true, position: 2, required: true}
  zone_of_phone: {callable: true}
  zone_of_phone e164: {by_name: true, position: 1, required: true}
