"""Paths and URIs as pyarrow filesystems."""

import os
import re
from pathlib import Path
from urllib.parse import urlsplit

from pyarrow import ArrowException, fs

from faultlens.core.errors import FaultlensError


def is_uri(location: str | Path) -> bool:
    return re.match(r"[a-zA-Z][a-zA-Z0-9+.-]+://", str(location)) is not None


def open_uri(uri: str | Path) -> tuple[fs.FileSystem, str]:
    """The filesystem that holds `uri`, and the absolute path on it."""
    if not is_uri(uri):
        return fs.LocalFileSystem(), Path(uri).expanduser().resolve().as_posix()
    scheme, path = str(uri).split("://", 1)
    if scheme.lower() == "s3":
        return _s3(), path.rstrip("/")
    try:
        return fs.FileSystem.from_uri(str(uri))
    except (ArrowException, OSError) as error:
        raise FaultlensError(f"Cannot open {uri}: {error}. Give a path or an s3:// URI.") from None


def _s3() -> fs.FileSystem:
    # Left to find its own region or credentials, the AWS SDK asks a metadata service for them.
    # An operator whose nodes get credentials that way sets this variable to "false".
    metadata = os.environ.setdefault("AWS_EC2_METADATA_DISABLED", "true").lower() == "false"
    setting = os.environ.get
    endpoint = setting("AWS_ENDPOINT_URL_S3") or setting("AWS_ENDPOINT_URL")
    address = (
        urlsplit(endpoint if is_uri(endpoint) else f"https://{endpoint}") if endpoint else None
    )
    key, secret = setting("AWS_ACCESS_KEY_ID"), setting("AWS_SECRET_ACCESS_KEY")
    if bool(key) != bool(secret):
        raise FaultlensError("Set both AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or neither.")
    has_role = metadata or setting("AWS_PROFILE") or setting("AWS_WEB_IDENTITY_TOKEN_FILE")
    return fs.S3FileSystem(
        access_key=key or None,
        secret_key=secret or None,
        session_token=setting("AWS_SESSION_TOKEN") if key else None,
        anonymous=not (key or has_role),
        region=setting("AWS_REGION") or setting("AWS_DEFAULT_REGION") or "us-east-1",
        endpoint_override=address.netloc + address.path.rstrip("/") if address else None,
        scheme=address.scheme if address else "https",
    )
