"""The settings, from the environment or `.env`."""

import re
from datetime import timedelta
from email.utils import parseaddr
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from platformdirs import user_data_path
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    SecretStr,
    TypeAdapter,
    ValidationError,
    ValidationInfo,
    field_validator,
)
from pydantic_settings import BaseSettings, SettingsConfigDict

from tools.kit import clock
from tools.kit.arguments import Email
from tools.kit.context import Policy
from tools.kit.vault import Vault

DEFAULT_HOSTED_MODEL = "gpt-5.6-luna"
NO_MODEL = (
    "No model is set, so I cannot read plain language. Unset SIMSAR_MODEL for the built-in one, or set OPENAI_API_KEY"
    " (in the environment or .env), or OPENAI_BASE_URL and SIMSAR_MODEL for a server of your own."
)

ANY_WORKSPACE = "any"
OPEN_TO_ALL = "SIMSAR_WORKSPACES is any, so whoever reaches /slack/install can install Simsar and spend your tokens."


class SetupError(Exception):
    """Something that the person running Simsar must mend. The message says how, in a sentence."""


def _duration(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    if len(found := clock.durations(value)) != 1:
        raise ValueError("write one time, like 24h or 90d")
    return found[0]


def _url(*schemes: str) -> AfterValidator:
    def check(value: str | SecretStr) -> str | SecretStr:
        parts = urlsplit(value.get_secret_value() if isinstance(value, SecretStr) else value)
        if ":" in parts.netloc and "@" in parts.path + parts.query + parts.fragment:
            raise ValueError("in a password, write / as %2F, ? as %3F and # as %23")
        try:
            port = parts.port
        except ValueError:  # Its message quotes the port, which may be a misplaced password.
            port = 0
        if port == 0:
            raise ValueError("its port must be a number from 1 to 65535")
        if parts.scheme not in schemes or not parts.hostname:
            raise ValueError(f"write an address that starts with {' or '.join(f'{each}://' for each in schemes)}")
        return value

    return AfterValidator(check)


def _team_ids(listed: str) -> str:
    if listed.strip().lower() == ANY_WORKSPACE:
        return ANY_WORKSPACE
    ids = listed.replace(",", " ").upper().split()
    if not ids or not all(re.fullmatch("T[A-Z0-9]+", each) for each in ids):
        raise ValueError("list team ids with commas, like T024BE7LD,T0G9PQBBK, or write any")
    return ",".join(ids)


def _hosts(listed: str) -> str:
    hosts = listed.replace(",", " ").lower().split()
    if not all(re.fullmatch(r"[\w.:-]+", each) for each in hosts):
        raise ValueError("list hosts with commas, like intranet.example,127.0.0.1:8080")
    return ",".join(hosts)


Duration = Annotated[timedelta, BeforeValidator(_duration)]
WebAddress = Annotated[str, _url("https", "http")]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_file=".env", env_ignore_empty=True, extra="ignore", frozen=True)

    slack_bot_token: SecretStr | None = None
    slack_app_token: SecretStr | None = None
    slack_signing_secret: SecretStr | None = None
    slack_client_id: str | None = None
    slack_client_secret: SecretStr | None = None
    slack_api_url: Annotated[WebAddress, AfterValidator(lambda url: url.rstrip("/") + "/")] = "https://slack.com/api/"

    openai_api_key: SecretStr | None = None
    openai_base_url: WebAddress | None = None
    simsar_model: str | None = None
    simsar_transcription_model: str = "gpt-transcribe"
    simsar_state: Literal["local", "conversation", "previous_response"] = "local"
    simsar_reasoning_effort: Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"] | None = None
    simsar_model_timeout: float = Field(120, gt=0)
    simsar_max_steps: int = Field(8, ge=1)
    simsar_context_tokens: int = Field(24_000, ge=6_000)
    simsar_daily_tokens: int = Field(20_000_000, ge=1)
    simsar_messages_per_minute: int = Field(60, ge=1)

    simsar_home: Path = Field(default_factory=lambda: user_data_path("simsar"))
    simsar_database_url: SecretStr | None = None
    simsar_host: str = "127.0.0.1"
    simsar_port: int = Field(3000, ge=0, le=65535)
    simsar_public_url: WebAddress | None = None
    simsar_secret_key: SecretStr | None = None

    simsar_workspaces: Annotated[str, AfterValidator(_team_ids)] | None = None

    simsar_fetch_allow: Annotated[str, AfterValidator(_hosts)] = ""
    simsar_meta_url: WebAddress = "https://graph.facebook.com/v27.0"
    simsar_property_finder_url: WebAddress = "https://atlas.propertyfinder.com"
    simsar_timezone: Annotated[str, AfterValidator(clock.known_zone)] | None = None
    simsar_reminders: Annotated[str, AfterValidator(clock.notice_times)] = "24h,1h"
    simsar_card_expiry: Duration = timedelta(hours=24)
    simsar_retention: Duration = timedelta(days=90)
    simsar_smtp_url: Annotated[SecretStr, _url("smtp", "smtps")] | None = None
    simsar_mail_from: str | None = Field(None, validate_default=True)

    @field_validator("simsar_mail_from")
    @classmethod
    def _sender_of_mail(cls, sender: str | None, info: ValidationInfo) -> str | None:
        if info.data.get("simsar_smtp_url"):
            try:
                TypeAdapter(Email).validate_python(parseaddr(sender or "")[1])
            except ValueError:
                raise ValueError("SIMSAR_SMTP_URL needs it to be the address that mail is sent from") from None
        return sender

    @property
    def model_kind(self) -> Literal["hosted", "embedded", "none"]:
        chosen = (self.simsar_model or "").lower()
        if chosen in ("embedded", "none"):
            return "embedded" if chosen == "embedded" else "none"
        if self.openai_api_key or self.openai_base_url:
            return "hosted"
        return "none" if chosen else "embedded"  # Whoever names a hosted model expects no reader in its place.

    @property
    def hosted_model(self) -> str:
        return self.simsar_model or DEFAULT_HOSTED_MODEL

    @property
    def has_slack(self) -> bool:
        return bool(self.slack_bot_token or self.slack_app_token or self.slack_client_id)

    @property
    def anyone_may_install(self) -> bool:
        return bool(self.slack_client_id and self.simsar_workspaces == ANY_WORKSPACE)

    def allows(self, team_id: str) -> bool:
        if not self.simsar_workspaces:
            return not self.slack_client_id  # Without OAuth, nobody can install it.
        return self.simsar_workspaces == ANY_WORKSPACE or team_id in self.simsar_workspaces.split(",")

    @property
    def policy(self) -> Policy:
        return Policy(
            self.simsar_timezone,
            self.simsar_reminders,
            can_mail=bool(self.simsar_smtp_url),
            own_hosts=tuple(filter(None, self.simsar_fetch_allow.split(","))),
            public_url=(self.simsar_public_url or f"http://{self.simsar_host}:{self.simsar_port}").rstrip("/"),
            vault=Vault(reveal(self.simsar_secret_key), self.simsar_home.expanduser() / "secret.key"),
        )


def load() -> Settings:
    try:
        return Settings()
    except UnicodeDecodeError:
        raise SetupError(".env is not UTF-8 text: save it as that.") from None
    except ValidationError as invalid:
        fault = invalid.errors()[0]
        how = fault["msg"].removeprefix("Value error, ").replace("Input", "it", 1)
        raise SetupError(f"Mend {str(fault['loc'][0]).upper()}: {how}.") from None


def reveal(secret: SecretStr | None) -> str:
    return secret.get_secret_value().strip() if secret else ""
