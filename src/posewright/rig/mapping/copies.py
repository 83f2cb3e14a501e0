"""Bones that copy others: an outfit's own copy of the armature, or a second chain that moves a limb's skin."""

import re

import numpy as np

from posewright.core.arrays import Bools, Floats
from posewright.rig.mapping.bone_features import Survey

# Assumptions. The first two are shares of the skeleton's size.
_SAME_PLACE, _SAME_PLACE_IF_NAMED = 0.004, 0.04
_LEAST_SHARE = 0.6  # Of a copy's skinned bones, that have an original
_FEWEST_PLACES = 3


def find_copies(survey: Survey) -> dict[int, int]:
    """Each copy's original. Of two alike, the original is the one with more bones, or else the first."""
    apart = np.linalg.norm(survey.places[:, None] - survey.places, axis=2) / survey.size
    skinned, same_name = survey.own_load > 0, _same_names(survey.names)
    alike = (apart < _SAME_PLACE_IF_NAMED) & same_name | (apart < _SAME_PLACE) & skinned & skinned[:, None]
    alike &= ~survey.carries & ~survey.carries.T
    copies: dict[int, int] = {}
    while tops := [top for top in np.flatnonzero(survey.load > 0).tolist() if _is_a_copy(survey, top, alike, apart)]:
        highest = (top for top in tops if survey.carries[tops, top].sum() == 1)
        inside = survey.carries[min(highest, key=lambda top: (survey.carries[top].sum(), -top))]
        for bone in np.flatnonzero(inside).tolist():
            if originals := np.flatnonzero(alike[bone] & ~inside).tolist():
                above = copies.get(survey.parents[bone])
                copies[bone] = min(
                    originals, key=lambda each: (not same_name[bone, each], survey.parents[each] != above)
                )
        alike[inside], alike[:, inside] = False, False
    for bone in copies:
        while copies[bone] in copies:  # A third armature may have been matched with the second.
            copies[bone] = copies[copies[bone]]
    return copies


def _is_a_copy(survey: Survey, top: int, alike: Bools, apart: Floats) -> bool:
    own = np.flatnonzero(survey.carries[top] & (survey.own_load > 0))
    matched = own[(alike[own] & ~survey.carries[top]).any(axis=1)]
    if len(matched) < max(_FEWEST_PLACES, _LEAST_SHARE * len(own)):
        return False
    repeated = np.tril(apart[np.ix_(matched, matched)] < _SAME_PLACE, -1).any(axis=1)
    return bool((~repeated).sum() >= _FEWEST_PLACES)


def _same_names(names: tuple[str, ...]) -> Bools:
    """(bones, bones): but for a namespace, or for the number that the reader gave to the second of a name."""
    own = [re.split("[:|]", name)[-1] for name in names]
    known = set(own)
    plain = [first if (first := re.sub(r"_[2-9]$", "", name)) in known else name for name in own]
    numbers = np.unique(plain, return_inverse=True)[1]
    return np.asarray(numbers[:, None] == numbers)
