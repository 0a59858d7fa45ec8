"""The columns of a shelf."""

from typing import Any

import numpy as np

from anima_recall import details

RELATED = 3
COLUMNS: dict[str, Any] = {
    "alive": np.bool_,
    # It may be recalled for its relevance.
    "offered": np.bool_,
    # Cortex made it; and it is one that a context may have.
    "derived": np.bool_,
    "noted": np.bool_,
    # When a later fact took its place, or 0.
    "until": np.float64,
    # A bit for each form of derived record that has it among its sources.
    "covered": np.uint64,
    "tier": np.int8,
    # It is a record of the self; and if so, when it ends.
    "entry": np.bool_,
    "expires": np.float64,
    "feeling": np.float32,
    "embedded": np.bool_,
    # It has a record in `usage`.
    "used": np.bool_,
    "at": np.float64,
    # Orders memories of the same time. Unlike a row's number, it is the same after an edit or a restart.
    "sequence": np.int64,
    # The speaker's own calendar day.
    "day": np.int32,
    "string": np.int32,
    "speaker": np.int32,
    "role": np.int8,
    "kind": np.int8,
    "importance": np.int8,
    "terms": np.int32,
    "new_terms": np.int32,
    "wording": np.int64,
    "disclosed": np.float32,
    "reported": np.float32,
    "by_pronoun": np.bool_,
    "stance": np.bool_,
    "worth": np.float32,
    # The messages on either side in the same sitting; `before` is the one replied to, if there is one.
    "before": np.intp,
    "after": np.intp,
    # Ghost's neighbours, as rows.
    "related": (np.int32, RELATED),
    **details.COLUMNS,
}
# Their values mean something only within one process.
NUMBERINGS = ("string", "speaker", "wording", "covered", "before", "after", "related")
