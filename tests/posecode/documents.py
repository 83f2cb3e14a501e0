"""Small documents for the language's tests."""

from posewright.posecode import Edit


def document(*lines, top="pose start = standing", heading='step "A" 1s settle:'):
    """One step holding `lines`. With a one-line `top`, the first of them is line 5."""
    body = "".join(f"    {line}\n" for line in lines)
    return f'posecode exercise "Test"\n  rig humanoid\n  {top}\n  {heading}\n{body}  repeat 1\n'


def edited(text: str, edit: Edit) -> str:
    lines = text.split("\n")
    line = lines[edit.line - 1]
    lines[edit.line - 1] = line[: edit.column - 1] + edit.text + line[edit.end_column - 1 :]
    return "\n".join(lines)
