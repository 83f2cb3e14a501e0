import pytest

from posewright.core.errors import PosewrightError
from posewright.scene import documents as docs
from posewright.scene.documents import primitive_edits as edit
from posewright.scene.documents import scene_edits

ROOT, BOX, PIVOT, ENTRY, DUCK, WALK = 1, 2, 4, 6, 8, 10


@pytest.fixture
def avoidance():
    """The specification's example, built as an editor would."""
    document = docs.new_primitive("avoidance")
    nodes = [("Box", ROOT, "interaction_box"), ("Pivot", ROOT, "pivot")]
    for name, parent, kind in [*nodes, ("Entry", PIVOT, "target_pose"), ("Duck", PIVOT, "target_pose")]:
        key = document.next_id
        document = edit.add_component(edit.add_node(document, parent, name), key, kind)
    document = edit.update_sequence(edit.add_sequence(document), WALK, pivot_node_id=PIVOT)
    return edit.add_step(edit.add_step(document, WALK, DUCK), WALK, ENTRY, 0)


@pytest.fixture
def yard():
    """Instance 2 holds cube 3; cube 4 stands alone."""
    place = {"transform": {"translation": [4, 0, 0]}, "euler_degrees": [0, 0, 90]}
    scene = scene_edits.add_instance(docs.new_scene(), "props/sit.smart_primitive.json", **place)
    return scene_edits.add_cube(scene_edits.add_cube(scene, parent_id=2))


def test_built_documents_survive_a_round_trip(avoidance, yard):
    assert avoidance.sequence("Sequence 1").node_ids == (ENTRY, DUCK)
    assert [item.name for item in yard.items.values()] == ["sit", "Cube", "Cube 2"]
    for document in (avoidance, yard):
        assert docs.parse_document(docs.encode_document(document).decode(), type(document)) == document


def test_deleting_a_node_takes_its_children_steps_and_pivot(avoidance):
    selected = edit.update_primitive(avoidance, editor={"selected_node_id": DUCK})
    edited = edit.delete_node(selected, PIVOT)
    assert list(edited.nodes) == [ROOT, BOX]
    assert (edited.sequences[0].node_ids, edited.sequences[0].pivot_node_id) == ((), None)
    assert edited.editor.selected_node_id == ROOT


def test_deleting_a_component_drops_only_what_needed_it(avoidance):
    assert edit.delete_component(avoidance, ENTRY, "target_pose").sequences[0].node_ids == (DUCK,)
    sequence = edit.delete_component(avoidance, PIVOT, "pivot").sequences[0]
    assert (sequence.node_ids, sequence.pivot_node_id) == ((ENTRY, DUCK), None)


def test_reparented_node_stays_where_it_is(avoidance):
    turned = edit.update_node(avoidance, PIVOT, local_transform={"translation": [1, 0, 0]}, euler_degrees=[0, 0, 90])
    moved = edit.reparent_node(turned, BOX, PIVOT, 1)
    assert [node.id for node in moved.node(PIVOT).children] == [ENTRY, BOX, DUCK]
    assert moved.node(BOX).local_transform.translation == pytest.approx((0, 1, 0))
    assert moved.world_transforms()[BOX].rotation == pytest.approx((0, 0, 0, 1))
    assert edit.reparent_node(turned, BOX, PIVOT, keep_world=False).world_transforms()[BOX].translation == (1, 0, 0)


def test_typed_angles_are_kept_until_the_rotation_changes(avoidance):
    typed = edit.update_node(avoidance, BOX, euler_degrees=[0, 0, 450])
    rotation = typed.node(BOX).local_transform.rotation_xyzw
    slid = edit.update_node(typed, BOX, local_transform=docs.Transform((1, 0, 0), rotation))
    assert slid.node(BOX).euler_degrees == (0, 0, 450)
    assert edit.update_node(typed, BOX, local_transform=docs.Transform()).node(BOX).euler_degrees == (0, 0, 0)


def test_steps_nodes_and_sequences_reorder(avoidance):
    assert edit.reorder_step(avoidance, WALK, 0, 1).sequences[0].node_ids == (DUCK, ENTRY)
    assert [node.id for node in edit.reorder_node(avoidance, PIVOT, 0).root.children] == [PIVOT, BOX]
    two = edit.reorder_sequence(edit.rename_sequence(edit.add_sequence(avoidance), WALK, " Walk "), WALK, 1)
    assert [each.name for each in two.sequences] == ["Sequence 2", "Walk"]


def test_copy_gets_new_ids_and_names(avoidance):
    copied = edit.duplicate_node(avoidance, PIVOT)
    assert [node.name for node in copied.node(avoidance.next_id).walk()] == ["Pivot 2", "Entry 2", "Duck 2"]


def test_rig_is_locked_by_a_clip(avoidance):
    robot = edit.update_primitive(avoidance, rig="unitree_g1")
    assert edit.add_component(robot, BOX, "pivot").node(BOX).pivot.motion_direction == (1, 0, 0)
    with pytest.raises(PosewrightError, match="locked"):
        edit.update_primitive(edit.update_component(robot, ENTRY, "target_pose", clip="a.csv"), rig="soma")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda doc: edit.delete_node(doc, ROOT), "root"),
        (lambda doc: edit.reparent_node(doc, PIVOT, DUCK), "under itself"),
        (lambda doc: edit.rename_node(doc, BOX, "Duck"), "another node"),
        (lambda doc: edit.rename_node(doc, BOX, " "), "length"),
        (lambda doc: edit.add_node(doc, 77), "no node"),
        (lambda doc: edit.add_component(doc, PIVOT, "pivot"), "already has"),
        (lambda doc: edit.add_component(doc, PIVOT, "pivots"), "did you mean"),
        (lambda doc: edit.add_step(doc, WALK, BOX), "has no target_pose"),
        (lambda doc: edit.delete_step(doc, WALK, 2), "no step 2"),
        (lambda doc: edit.reorder_step(doc, WALK, 0, 5), "no place 5"),
        (lambda doc: edit.update_component(doc, DUCK, "target_pose", max_tokens=17), "at most 16"),
        (lambda doc: edit.update_component(doc, DUCK, "target_pose", id=3), "not a setting"),
        (lambda doc: edit.update_component(doc, BOX, "interaction_box", width=float("nan")), "width"),
    ],
)
def test_edit_that_would_break_a_primitive_is_refused(avoidance, change, cause):
    with pytest.raises(PosewrightError, match=cause):
        change(avoidance)


def test_nesting_stops_at_the_limit_and_can_still_be_read():
    document = docs.new_primitive()
    for parent in range(1, 64):
        document = edit.add_node(document, parent)
    document = edit.add_component(document, 64, "pivot")
    assert docs.parse_document(docs.encode_document(document).decode(), docs.Primitive) == document
    with pytest.raises(PosewrightError, match="64 deep"):
        edit.add_node(document, 64)


def test_scene_items_nest_copy_and_go_together(yard):
    nested = scene_edits.reparent_item(yard, 4, 2)
    assert nested.item(4).transform.translation == pytest.approx((0, 4, 0.5))
    assert nested.item(4).euler_degrees == pytest.approx((0, 0, -90))
    copied = scene_edits.duplicate_item(yard, 2)
    assert (copied.item(5).name, copied.item(6).parent_id) == ("sit 2", 5)
    assert list(scene_edits.delete_item(copied, 2).items) == [5, 4, 6]
    assert list(scene_edits.reorder_item(yard, 4, 0).items) == [2, 4, 3]
    start = scene_edits.update_item(yard, 1, euler_degrees=[0, 0, 180]).character_start
    assert start.transform.turn((0, -1, 0)) == pytest.approx((0, 1, 0))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda scene: scene_edits.reparent_item(scene, 2, 3), "inside itself"),
        (lambda scene: scene_edits.update_item(scene, 2, parent_id=3), "cycle"),
        (lambda scene: scene_edits.delete_item(scene, 1), "start"),
        (lambda scene: scene_edits.update_scene(scene, rig="unitree_g1"), "locked"),
    ],
)
def test_edit_that_would_break_a_scene_is_refused(yard, change, cause):
    with pytest.raises(PosewrightError, match=cause):
        change(yard)
