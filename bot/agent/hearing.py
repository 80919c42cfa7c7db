"""Turning a recording into words: by the model's server if it can hear, or else by the surface's transcript."""

from datetime import timedelta

from bot.agent.ports import Attachment, Model, ModelError, Unreachable
from bot.app.telemetry import log
from store.chat.events import Transcript
from tools.language.detection import language_of
from tools.language.phrases import _

MAX_AUDIO = 25 * 10**6  # The transcription route's.
WAIT_FOR_A_TRANSCRIPT = timedelta(seconds=15)


async def hear(audio: Attachment, model: Model, language: str, waited: timedelta) -> Attachment:
    """Gives it with its words or its problem. The server comes first, since it is told which languages to expect."""
    attempt = audio if audio.problem else await _by_the_model(audio, model)
    if attempt.heard or not (transcript := audio.transcript):
        return attempt
    if transcript.is_pending and waited < WAIT_FOR_A_TRANSCRIPT:
        raise Unreachable("a transcript is on its way")
    if not transcript.words:
        return attempt
    if _may_be_misheard(transcript, language):
        problem = _("That recording's transcript is not in your language, so it may be misheard. Please type it.")
        return audio._replace(problem=problem)
    return audio._replace(heard=transcript.words, problem=None)


async def _by_the_model(audio: Attachment, model: Model) -> Attachment:
    if len(audio.content) > MAX_AUDIO:
        return audio._replace(problem=_("That recording is over the limit of {limit} MB.", limit=MAX_AUDIO // 10**6))
    try:
        heard = (await model.transcribe(audio.name, audio.content)).strip()
    except ModelError as error:
        log.info("not transcribed", trouble=error.trouble, detail=error.detail)
        return audio._replace(problem=_why_unheard(audio, error))
    return audio._replace(heard=heard, problem=None if heard else _("I heard no words in that recording."))


def _why_unheard(audio: Attachment, error: ModelError) -> str:
    if error.trouble == "refused":
        return _("{file} is a kind of recording that I cannot hear. Send it as M4A, MP3, OGG or WAV.", file=audio.name)
    cause = _("my model cannot hear") if error.trouble == "no_model" else _("transcribing it failed")
    return _("That recording came with no transcript, and {cause}. Please type it.", cause=cause)


def _may_be_misheard(transcript: Transcript, language: str) -> bool:
    """A transcriber that does not know Arabic writes it down as another language, and never the other way round."""
    return (transcript.language or language_of(transcript.words)) not in (None, "ar", language)
