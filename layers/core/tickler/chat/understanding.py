"""What a message asks for, given the question that is open in its chat."""

from collections.abc import Sequence
from dataclasses import replace

from tickler.actions import reply_target
from tickler.actions.context import ActionContext
from tickler.actions.questions import drop_question, open_question, stored_question
from tickler.domain import intents
from tickler.domain.intents import Ask, CreateJob, Intent, with_id
from tickler.domain.question import Question
from tickler.english.answers import Answer, is_button, read_answer
from tickler.english.job_names import keywords
from tickler.english.messages import read_message
from tickler.english.request.quoted import about_quoted
from tickler.refusal import NotUnderstood, Refusal
from tickler.wording.questions import about_delivery, question_or_delivery

_MARKS = (intents.MarkDone, intents.MarkNotDone, intents.CheckReport)
# These leave a question open. Anything else shows that the person has moved on.
_ASIDES = (
    *(intents.Acknowledge, intents.Reaction, intents.ThumbsUp, intents.Help, intents.ListJobs),
    *(intents.FindJobs, intents.Snooze, *_MARKS),
    *(intents.ShowToday, intents.ShowOverdue, intents.ShowRecord),
)


def understand(ctx: ActionContext) -> Sequence[Intent]:
    """For an answer, the context is also put back to the request that it completes."""
    text = ctx.request.text
    last = None if ctx.confirming else stored_question(ctx.unit, ctx.user, ctx.request.chat)
    question = None if ctx.confirming else open_question(ctx)
    if not text:
        return [Ask("What should I remind you about?", blank="what", partial=CreateJob("", ""))]
    is_for_delivery = reply_target.quoted_delivery(ctx) and not is_button(text)
    if question and not is_for_delivery and (answer := answer_to(ctx, question, text)):
        return _answered(ctx, question, answer)
    if is_button(text):
        raise Refusal("That question has closed, so nothing changed.")
    try:
        asked = read_message(ctx, text)
    except NotUnderstood as confusion:
        if question and not str(confusion):
            raise NotUnderstood(f"I did not understand that. {question.ask.question}") from None
        if not str(confusion) and (hint := _hint(ctx)):
            raise NotUnderstood(hint) from None
        raise
    if ctx.request.references.quoted and not is_for_delivery:
        asked = [about_quoted(ctx, intent) for intent in asked]
    if last and not question:
        unset = _left_unset(last, text)
        return unset if unset and asked == [intents.Confirm(yes=True)] else [*asked, *unset]
    if question and _is_about_marks(question) and any(isinstance(e, _MARKS) for e in asked):
        drop_question(ctx)  # They are saying it in other words.
        return asked
    if all(isinstance(intent, _ASIDES) for intent in asked) or (
        question and question.is_unprompted
    ):
        return asked
    drop_question(ctx)
    return [*asked, *(_left_unset(question, text) if question else ())]


def _left_unset(question: Question, text: str) -> list[Intent]:
    """A skimmed question can pass for a receipt, so they are told, unless they are asking again."""
    if _is_about_marks(question):
        return [intents.Decline(unrecorded=question.request_text)]
    asked = [question.ask.partial] if question.ask.partial else question.ask.offered
    texts = [each.prompt for each in asked if isinstance(each, CreateJob) and each.prompt]
    return [intents.Decline(each) for each in texts if not keywords(each) & keywords(text)]


def _is_about_marks(question: Question) -> bool:
    return any(isinstance(intent, _MARKS) for intent in question.ask.offered)


def _hint(ctx: ActionContext) -> str:
    """Words that come straight after a reminder are most likely about it."""
    jobs = [] if ctx.has_model or not reply_target.is_waiting(ctx) else reply_target.jobs(ctx)
    is_open = jobs and jobs[0].done_occurrence < (jobs[0].latest_occurrence or 0)
    return about_delivery(jobs[0]) if is_open else ""


def answer_to(ctx: ActionContext, question: Question, text: str) -> Answer | None:
    contact = ctx.user.contact(question.ask.contact)
    answer = read_answer(ctx.for_contact(contact) if contact else ctx, question, text)
    if not (answer and contact):
        return answer
    return answer._replace(
        intents=[intents.for_contact(contact.id, each) for each in answer.intents]
    )


def _answered(ctx: ActionContext, question: Question, answer: Answer) -> list[Intent]:
    text = ctx.request.text
    completed = [*answer.intents, *question.later]
    drop_question(ctx)
    mentions = (*question.references.mentions, *ctx.request.references.mentions)
    references = question.references.model_copy(update={"mentions": mentions})
    ctx.request = replace(ctx.request, text=question.request_text, references=references)
    since = [m for m in reply_target.deliveries(ctx) if m.last_sent_at > question.asked_at]
    jobs = [] if ctx.request.quoted_id or is_button(text) else ctx.jobs_of(since)
    if jobs and reply_target.is_to_a_delivery(ctx) and (answer.is_yes or answer.time):
        job = with_id(jobs[0].id)
        reply = intents.MarkDone(job) if answer.is_yes else intents.Snooze(job, answer.time)
        return [question_or_delivery(question.ask, completed, jobs[0], reply, text)]
    ctx.said_at = answer.said_at or ctx.said_at
    return completed
