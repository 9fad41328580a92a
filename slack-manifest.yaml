# Paste this at https://api.slack.com/apps (Create New App, From a manifest).
# As it stands it uses Socket Mode. For a public address, see `settings` below.
display_information:
  name: Tickler
  description: Reminders and recurring jobs that you set by writing a message
features:
  app_home:
    messages_tab_enabled: true
    messages_tab_read_only_enabled: false
  bot_user:
    display_name: tickler
    always_online: true
oauth_config:
  scopes:
    bot:
      - app_mentions:read # to hear mentions
      - chat:write # to answer and deliver
      - im:history # to hear direct messages
      - im:write # to open a direct message
      - reactions:read # to take a thumbs-up as "done"
      - users:read # to read a person's time zone
      # To list the channels that the app is in and their members, and to read their history.
      - channels:read
      - channels:history
      - groups:read
      - groups:history
settings:
  # With a public address, make this false and fill in the two request URLs.
  socket_mode_enabled: true
  event_subscriptions:
    # request_url: https://YOUR-PUBLIC-URL/slack/events
    bot_events:
      - app_mention
      - message.im
      - reaction_added
  interactivity:
    # request_url: https://YOUR-PUBLIC-URL/slack/interactions
    is_enabled: true
  org_deploy_enabled: false
  token_rotation_enabled: false
