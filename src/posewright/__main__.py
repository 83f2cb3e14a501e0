"""`python -m posewright`."""

from posewright.apps.cli import main

main()
