"""The ``tirage`` command with a grader that breaks on three answers. Tirage itself knows nothing of them."""

import os
import signal

RAISES, HANGS, KILLS = POISONS = "-66601", "-66602", "-66603"


def poison_the_grader():
    from grading.models import Submission

    sound = Submission.marked

    def marked(submission, variant):
        text = submission.texts.get("mean")
        if text == RAISES:
            raise ArithmeticError("a poisoned submission")
        if text == KILLS:
            os.kill(os.getpid(), signal.SIGKILL)
        while text == HANGS:
            pass
        return sound(submission, variant)

    Submission.marked = marked


if __name__ == "__main__":
    from tirage.cli import main, site

    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    site.set_up_site()
    poison_the_grader()
    main()
