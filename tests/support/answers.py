"""Completes a mock server's answers."""


def with_ref(answers, request):
    """Name the request in a final `error`, or else add its `done`. No answers at all means silence."""
    if "ref" not in request or not answers:
        return answers
    *effects, last = answers
    match last:
        case {"type": "moved"}:
            return answers
        case {"type": "error"}:
            return [*effects, last | {"ref": request["ref"]}]
    return [*answers, {"type": "done", "ref": request["ref"]}]
