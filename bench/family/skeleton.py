"""Turns poses into the movement of each bone, for many moments at once."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from bench.family.geometry import Array, X, Y, Z, axes, dot, length, turn, unit
from bench.family.makehuman import BONES, FINGERS

SIDES = {"L": 1, "R": -1}


@dataclass(frozen=True)
class Poses:
    """Each array has a row for each moment."""

    hips: Array  # in the room
    facing: Array  # one rotation for all moments
    seated: bool
    hands: dict[str, Array]  # by side, in the room: the wrist, where the fingers point, where the palm faces, the curl
    face: Array  # the weight of each face unit
    lean: Array  # degrees forward, to the left, and twisted to the left
    head: Array  # degrees to the left, down, and tilted


class Skeleton:
    def __init__(self, joints: Mapping[str, Array], parents: Mapping[str, str]) -> None:
        self.joints, self._parents = joints, parents
        self.arm_m = sum(float(np.linalg.norm(bone)) for bone in self._arm_at_rest("L"))

    def above_hips(self, joint: str) -> float:
        return float(self.joints[joint][1] - self.joints["root"][1])

    def matrices(self, poses: Poses) -> Array:
        """Shape (moments, bones, 3, 4): each takes a point of the body at rest into the room."""
        lean, head = poses.lean.T, poses.head.T
        spine = turn(Y, lean[2] / 3) @ turn(X, lean[0] / 3) @ turn(Z, -lean[1] / 3)
        bends = dict.fromkeys(("spine05", "spine04", "spine03"), spine)
        bends["neck01"] = turn(Y, head[0] / 3) @ turn(X, -lean[0] / 2)
        bends["head"] = turn(Y, head[0] / 1.5) @ turn(X, head[1] - lean[0] / 2) @ turn(Z, head[2])
        for side in SIDES:
            bends |= self._fingers(side, poses.hands[side][:, 9])
            bends |= {
                f"{part}leg01.{side}": turn(X, way * poses.seated) for part, way in (("upper", -80), ("lower", 75))
            }
        turns, places = {"root": np.broadcast_to(poses.facing, spine.shape)}, {"root": poses.hips}
        for bone, parent in self._parents.items():
            places[bone] = places[parent] + turns[parent] @ (self.joints[bone] - self.joints[parent])
            if bone.startswith("upperarm01"):
                turns |= self._arm(bone[-1], places[bone], poses.facing, poses.hands[bone[-1]])
            if bone not in turns:
                turns[bone] = turns[parent] @ bends[bone]
        shifts = [places[bone] - turns[bone] @ self.joints[bone] for bone in BONES]
        return np.concatenate([np.stack([turns[bone] for bone in BONES], 1), np.stack(shifts, 1)[..., None]], axis=-1)

    def _arm_at_rest(self, side: str) -> Array:
        return np.diff([self.joints[f"{bone}.{side}"] for bone in ("upperarm01", "lowerarm01", "wrist")], axis=0)

    def _hand_at_rest(self, side: str) -> tuple[Array, Array]:
        joints = self.joints
        point = joints[f"finger3-1.{side}"] - joints[f"wrist.{side}"]
        return point, SIDES[side] * unit(np.cross(point, joints[f"finger2-1.{side}"] - joints[f"finger5-1.{side}"]))

    def _arm(self, side: str, shoulder: Array, facing: Array, hand: Array) -> dict[str, Array]:
        """Two-bone inverse kinematics, with the elbow down and out."""
        upper, lower = self._arm_at_rest(side)
        upper_m, lower_m, way = length(upper), length(lower), unit(hand[:, :3] - shoulder)
        reach_m = length(hand[:, :3] - shoulder).clip(0.15 * self.arm_m, 0.995 * self.arm_m)
        along_m = (upper_m**2 - lower_m**2 + reach_m**2) / (2 * reach_m)
        outward = axes(way, facing @ [0.45 * SIDES[side], -0.8, -0.25])[..., 1]
        elbow = way * along_m + outward * np.sqrt(np.maximum(upper_m**2 - along_m**2, 0))
        forearm = way * reach_m - elbow
        hinge_at_rest, hinge = np.cross(upper, lower), np.cross(elbow, forearm)
        arm = axes(forearm, hinge) @ axes(lower, hinge_at_rest).T
        wrist = axes(hand[:, 3:6], hand[:, 6:9]) @ axes(*self._hand_at_rest(side)).T
        between = Rotation.from_matrix(wrist @ arm.swapaxes(1, 2)).as_quat(canonical=True)
        twist = 0.65 * np.degrees(2 * np.arctan2(dot(between[:, :3], unit(forearm))[:, 0], between[:, 3]))
        turns = {"upperarm01": axes(elbow, hinge) @ axes(upper, hinge_at_rest).T, "lowerarm01": arm, "wrist": wrist}
        return {f"{bone}.{side}": one for bone, one in (turns | {"lowerarm02": turn(forearm, twist) @ arm}).items()}

    def _fingers(self, side: str, curl: Array) -> dict[str, Array]:
        point, palm = self._hand_at_rest(side)
        thumb = self.joints[f"finger1-3.{side}"] - self.joints[f"finger1-1.{side}"]
        bent = dict.fromkeys((f"{knuckle}.{side}" for knuckle in FINGERS), turn(np.cross(point, palm), curl))
        return bent | {f"finger1-1.{side}": turn(np.cross(thumb, palm), np.minimum(curl, 40) - 18)}
