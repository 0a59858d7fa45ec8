import random
from collections import Counter

import pytest

import fuzzing
from keep import awaited


@pytest.mark.parametrize(("name", "data"), fuzzing.samples().items(), ids=fuzzing.samples())
def test_a_damaged_file_is_imported_or_clearly_refused(name, data):
    chance = random.Random(0)
    assert fuzzing.is_imported(name, data)
    assert {fuzzing.is_imported(name, fuzzing.damaged(name, data, chance)) for _ in range(150)} == {True, False}


@pytest.mark.parametrize("damage", [fuzzing.scrambled, fuzzing.forged])
@awaited
async def test_a_damaged_or_forged_core_is_refused_whole_or_halts_nothing(new_keep, damage):
    chance, core = random.Random(0), await fuzzing.sample_core(await new_keep())
    assert await fuzzing.is_restored(await new_keep(), core)
    taken = Counter([await fuzzing.is_restored(await new_keep(), damage(core, chance)) for _ in range(40)])
    assert taken[False]
