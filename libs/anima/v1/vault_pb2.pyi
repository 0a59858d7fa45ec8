from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Spare(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    SPARE_UNSPECIFIED: _ClassVar[Spare]
    SPARE_RECOVERY_KEY: _ClassVar[Spare]
    SPARE_KEY_FILE: _ClassVar[Spare]
SPARE_UNSPECIFIED: Spare
SPARE_RECOVERY_KEY: Spare
SPARE_KEY_FILE: Spare

class InitialiseRequest(_message.Message):
    __slots__ = ("passphrase",)
    PASSPHRASE_FIELD_NUMBER: _ClassVar[int]
    passphrase: str
    def __init__(self, passphrase: _Optional[str] = ...) -> None: ...

class InitialiseResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class UnlockRequest(_message.Message):
    __slots__ = ("secret", "unattended")
    SECRET_FIELD_NUMBER: _ClassVar[int]
    UNATTENDED_FIELD_NUMBER: _ClassVar[int]
    secret: str
    unattended: bool
    def __init__(self, secret: _Optional[str] = ..., unattended: _Optional[bool] = ...) -> None: ...

class UnlockResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class LockRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class LockResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ChangePassphraseRequest(_message.Message):
    __slots__ = ("secret", "new_passphrase")
    SECRET_FIELD_NUMBER: _ClassVar[int]
    NEW_PASSPHRASE_FIELD_NUMBER: _ClassVar[int]
    secret: str
    new_passphrase: str
    def __init__(self, secret: _Optional[str] = ..., new_passphrase: _Optional[str] = ...) -> None: ...

class ChangePassphraseResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class CreateSpareRequest(_message.Message):
    __slots__ = ("secret", "spare")
    SECRET_FIELD_NUMBER: _ClassVar[int]
    SPARE_FIELD_NUMBER: _ClassVar[int]
    secret: str
    spare: Spare
    def __init__(self, secret: _Optional[str] = ..., spare: _Optional[_Union[Spare, str]] = ...) -> None: ...

class CreateSpareResponse(_message.Message):
    __slots__ = ("secret",)
    SECRET_FIELD_NUMBER: _ClassVar[int]
    secret: str
    def __init__(self, secret: _Optional[str] = ...) -> None: ...

class RemoveSpareRequest(_message.Message):
    __slots__ = ("spare",)
    SPARE_FIELD_NUMBER: _ClassVar[int]
    spare: Spare
    def __init__(self, spare: _Optional[_Union[Spare, str]] = ...) -> None: ...

class RemoveSpareResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class KeyTraits(_message.Message):
    __slots__ = ("fiction", "own_persona", "front_end", "own_user", "string", "mine")
    FICTION_FIELD_NUMBER: _ClassVar[int]
    OWN_PERSONA_FIELD_NUMBER: _ClassVar[int]
    FRONT_END_FIELD_NUMBER: _ClassVar[int]
    OWN_USER_FIELD_NUMBER: _ClassVar[int]
    STRING_FIELD_NUMBER: _ClassVar[int]
    MINE_FIELD_NUMBER: _ClassVar[int]
    fiction: bool
    own_persona: bool
    front_end: bool
    own_user: str
    string: str
    mine: bool
    def __init__(self, fiction: _Optional[bool] = ..., own_persona: _Optional[bool] = ..., front_end: _Optional[bool] = ..., own_user: _Optional[str] = ..., string: _Optional[str] = ..., mine: _Optional[bool] = ...) -> None: ...

class KeyInfo(_message.Message):
    __slots__ = ("id", "label", "owner", "anima_id", "person", "created_at", "traits")
    ID_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    OWNER_FIELD_NUMBER: _ClassVar[int]
    ANIMA_ID_FIELD_NUMBER: _ClassVar[int]
    PERSON_FIELD_NUMBER: _ClassVar[int]
    CREATED_AT_FIELD_NUMBER: _ClassVar[int]
    TRAITS_FIELD_NUMBER: _ClassVar[int]
    id: str
    label: str
    owner: bool
    anima_id: str
    person: str
    created_at: str
    traits: KeyTraits
    def __init__(self, id: _Optional[str] = ..., label: _Optional[str] = ..., owner: _Optional[bool] = ..., anima_id: _Optional[str] = ..., person: _Optional[str] = ..., created_at: _Optional[str] = ..., traits: _Optional[_Union[KeyTraits, _Mapping]] = ...) -> None: ...

class CreateKeyRequest(_message.Message):
    __slots__ = ("label", "owner", "anima_id", "person", "traits")
    LABEL_FIELD_NUMBER: _ClassVar[int]
    OWNER_FIELD_NUMBER: _ClassVar[int]
    ANIMA_ID_FIELD_NUMBER: _ClassVar[int]
    PERSON_FIELD_NUMBER: _ClassVar[int]
    TRAITS_FIELD_NUMBER: _ClassVar[int]
    label: str
    owner: bool
    anima_id: str
    person: str
    traits: KeyTraits
    def __init__(self, label: _Optional[str] = ..., owner: _Optional[bool] = ..., anima_id: _Optional[str] = ..., person: _Optional[str] = ..., traits: _Optional[_Union[KeyTraits, _Mapping]] = ...) -> None: ...

class CreateKeyResponse(_message.Message):
    __slots__ = ("key", "info")
    KEY_FIELD_NUMBER: _ClassVar[int]
    INFO_FIELD_NUMBER: _ClassVar[int]
    key: str
    info: KeyInfo
    def __init__(self, key: _Optional[str] = ..., info: _Optional[_Union[KeyInfo, _Mapping]] = ...) -> None: ...

class ListKeysRequest(_message.Message):
    __slots__ = ("page_size", "page_token")
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    page_size: int
    page_token: str
    def __init__(self, page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListKeysResponse(_message.Message):
    __slots__ = ("keys", "next_page_token")
    KEYS_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    keys: _containers.RepeatedCompositeFieldContainer[KeyInfo]
    next_page_token: str
    def __init__(self, keys: _Optional[_Iterable[_Union[KeyInfo, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class RevokeKeyRequest(_message.Message):
    __slots__ = ("id",)
    ID_FIELD_NUMBER: _ClassVar[int]
    id: str
    def __init__(self, id: _Optional[str] = ...) -> None: ...

class RevokeKeyResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...
