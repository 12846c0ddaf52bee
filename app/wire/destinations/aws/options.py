"""The members that `sqs` and `s3` destinations both have."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field, model_validator

from app.foundation.fields import pattern_of
from app.foundation.languages import translatable
from app.foundation.phrases import Phrase
from app.wire.destinations.aws.clients import is_installed
from app.wire.destinations.base import Options
from app.wire.destinations.members import fault_in

REGION = r"[a-z0-9](?:[a-z0-9-]{0,38}[a-z0-9])?"
_KEY = pattern_of(r"^[!-~]{1,256}$", Phrase("aws_bad_key"))

InLowerCase = BeforeValidator(lambda text: text.strip().lower() if isinstance(text, str) else text)
Region = Annotated[str, Field(pattern=pattern_of(f"^{REGION}$", Phrase("aws_bad_region"))), InLowerCase]
AccessKeyId = Annotated[str, Field(pattern=_KEY, title=translatable("Access key id"))]
SecretAccessKey = Annotated[str, Field(pattern=_KEY, title=translatable("Secret access key"), repr=False)]


class AwsOptions(Options):
    @model_validator(mode="before")
    @classmethod
    def _require_boto3(cls, given: Any) -> Any:
        if not is_installed():
            raise fault_in("type", Phrase("aws_not_installed"))
        return given
