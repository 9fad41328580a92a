"""Adding a reminder in the person's own words, with chat's reader and its questions.

Nothing is stored until it is saved. The form carries the words and each answer so far, and they
are read again at every step.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from tickler.actions.context import ActionContext
from tickler.actions.runner import perform
from tickler.chat.understanding import answer_to
from tickler.domain.incoming import MAX_MESSAGE_LENGTH
from tickler.domain.intents import Ask, CreateJob, Decline, ForContact, Intent
from tickler.domain.job import Job
from tickler.domain.question import NeedsAnswer, Question
from tickler.english.answers import button_command
from tickler.english.contacts import read_about_contact
from tickler.english.messages import read_message
from tickler.english.request.openings import find_opening
from tickler.refusal import NeedsModel, NotUnderstood, Refusal
from tickler.web.cards import badges
from tickler.web.forms import next_times
from tickler.wording.courses import course_dates
from tickler.wording.jobs import schedule_words

_MOST_ANSWERS = 10
_NOT_A_REMINDER = 'I could not read that as a new reminder. Try "call Mum tomorrow at 5pm".'
_IS_A_TASK = "That is a task for the model, which can be set only in chat."


@dataclass(frozen=True)
class Preview:
    job: Job
    whom: str
    schedule: str
    times: list[str]
    badges: list[str]
    notes: list[str]


@dataclass
class Draft:
    """How far a request has got: to a problem, a question, or reminders that can be saved."""

    text: str
    said_at: datetime
    answers: list[str] = field(default_factory=list)
    """Those that were understood."""
    intents: list[Intent] = field(default_factory=list)
    question: Question | None = None
    previews: list[Preview] = field(default_factory=list)
    problem: str | None = None
    unread: str = ""
    """An answer that was not understood."""

    @property
    def choices(self) -> list[tuple[str, str]]:
        """Each button's label, and the answer that it gives."""
        if self.question is None:
            return []
        offered = enumerate(self.question.ask.choices)
        buttons = [(each.label, button_command(self.question, at)) for at, each in offered]
        is_yes_or_no = len(buttons) == 1 and not self.question.ask.blank
        return buttons + [("No", button_command(self.question, None))] * is_yes_or_no

    def save(self, ctx: ActionContext) -> str:
        return perform(self._as_said(ctx), *self.intents).text

    def read(self, fresh: Callable[[], ActionContext], answers: Sequence[str]) -> None:
        """`fresh` gives a context that is never committed."""
        try:
            if len(self.text) > MAX_MESSAGE_LENGTH:
                raise Refusal(f"That is too long. I read up to {MAX_MESSAGE_LENGTH:,} characters.")
            self._try(fresh(), self._request(self._reader(fresh())))
            for answer in answers[:_MOST_ANSWERS]:
                if self.question and not self.unread:
                    self._answer(fresh, self.question, answer)
        except Refusal as refusal:
            self.question, self.previews = None, []
            is_task = isinstance(refusal, NeedsModel)
            self.problem = _IS_A_TASK if is_task else str(refusal) or _NOT_A_REMINDER

    def _as_said(self, ctx: ActionContext) -> ActionContext:
        ctx.request, ctx.said_at = replace(ctx.request, text=self.text), self.said_at
        return ctx

    def _reader(self, ctx: ActionContext) -> ActionContext:
        """No model reads for the page, so every doubt has to be asked."""
        ctx.has_model = False
        return self._as_said(ctx)

    def _request(self, ctx: ActionContext) -> list[Intent]:
        """The box is for reminders, so "remind me" may be left out."""
        is_whole = read_about_contact(ctx, self.text) or find_opening(self.text)
        return read_message(ctx, self.text if is_whole else f"remind me {self.text}")

    def _answer(self, fresh: Callable[[], ActionContext], question: Question, text: str) -> None:
        answer = answer_to(self._reader(fresh()), question, text[:MAX_MESSAGE_LENGTH])
        if answer is None:
            self.problem, self.unread = "I did not understand that answer.", text
            return
        self.answers.append(text)
        at = self.intents.index(question.ask)
        self._try(fresh(), [*self.intents[:at], *answer.intents, *self.intents[at + 1 :]])

    def _try(self, ctx: ActionContext, intents: Sequence[Intent]) -> None:
        self.intents = [each for each in intents if not isinstance(each, Decline)]
        if not self.intents:
            raise Refusal("Nothing was added. You can change the words and try again.")
        if not all(map(_only_adds, self.intents)):
            raise NotUnderstood
        ask = next((each for each in self.intents if isinstance(each, Ask)), None)
        if ask is None:
            try:
                jobs = perform(self._as_said(ctx), *self.intents).jobs
                self.previews = [_preview(ctx, job) for job in jobs]
            except NeedsAnswer as needed:
                ask, self.intents = needed.ask, list(needed.intents)
        self.question = self._question(ctx, ask) if ask else None

    def _question(self, ctx: ActionContext, ask: Ask) -> Question:
        return Question(
            owner=ctx.user.owner,
            id="page",
            ask=ask,
            request_text=self.text,
            said_at=self.said_at,
            asked_at=ctx.now,
        )


def _only_adds(intent: Intent) -> bool:
    return isinstance(intent.request if isinstance(intent, ForContact) else intent, CreateJob | Ask)


def _preview(ctx: ActionContext, job: Job) -> Preview:
    contact = ctx.user.contact(job.set_by)
    view = ctx.for_contact(contact) if contact else ctx
    notes = [course_dates(view, job), *ctx.edit(job).notes.get("edit", ())]
    return Preview(
        job=job,
        whom=view.whom,
        schedule=schedule_words(view, job),
        times=next_times(view, job),
        badges=badges(view, job),
        notes=[note for note in notes if note],
    )
