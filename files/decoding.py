"""Bytes to text, and what to tell someone whose file is not text."""

import re
from collections.abc import Sequence

import chardet

from ..schemas import SetupError

# Each further code page would make more short Western lines come out wrong.
WIDE = ("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "windows-1252", "windows-1251", *WIDE)
_BINARIES = (
    (rb"(?s)PK\x03\x04.*(xl/|spreadsheet)", "a spreadsheet workbook. Save the sheet as CSV"),
    (rb"(?s)PK\x03\x04.*(word/|opendocument\.text)", "a word-processor document. Save it as plain text"),
    (rb"PK(\x03\x04|\x05\x06)", "a zip archive or an Office file. Unpack it, or save it as CSV or text"),
    (rb"\xd0\xcf\x11\xe0", "an old Excel or Word file. Save it as CSV or plain text"),
    (rb"%PDF-", "a PDF. Extract its text first, for instance with pdftotext"),
    (rb"\{\\rtf", "an RTF document. Save it as plain text"),
    (rb"\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a", "compressed, but not with gzip or bzip2. Unpack it"),
    (rb"\x1f\x8b|BZh\d1AY", "compressed twice. Unpack it once"),
    (rb"(?s).{257}ustar[\0 ][0 ]", "a tar archive. Unpack it"),
    (rb"PAR1\x15", "a Parquet file. Export it as JSON lines or CSV"),
    (rb"SQLite format 3\0", "an SQLite database. Export it as JSON lines or CSV"),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a", "an image, not text"),
    (rb"(?s)ID3[\2-\4]|OggS\0|fLaC|RIFF....(WAVE|AVI )|\0...ftyp", "audio or video. Transcribe it first"),
)
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x19\x1c\x1d\x1f]")
_UNSAFE = re.compile("[\0\ud800-\udfff]")


def encoding_of(raw: bytes, among: Sequence[str] = ENCODINGS) -> str:
    return (
        chardet.detect(raw, max_bytes=len(raw) + 1, include_encodings=among)["encoding"] or "utf-8"
    ).lower()


def decode(raw: bytes, among: Sequence[str] = ENCODINGS) -> str:
    """The text of one message or line."""
    return raw.decode(encoding_of(raw, among), "replace").lstrip("\ufeff").replace("\0", "")


def refuse_binary(start: bytes, name: str) -> None:
    """Raises SetupError, saying what to do, if these first bytes are not those of a text file."""
    for signature, advice in _BINARIES:
        if re.match(signature, start):
            raise SetupError(f"{name} is {advice}.")
    sample = decode(start[:4096])
    starts_as_text = sample.find("\n") >= 16 and not _CONTROL.search(sample.partition("\n")[0])
    if len(_CONTROL.findall(sample)) > max(8, len(sample) / 20) and not starts_as_text:
        raise SetupError(f"{name} is binary data, not text.")


def safe_text(text: str) -> str:
    """Without NULs and lone surrogates, which databases, tokenizers and UTF-8 itself refuse."""
    if not _UNSAFE.search(text):
        return text
    return text.replace("\0", "").encode("utf-16", "surrogatepass").decode("utf-16", "replace")
