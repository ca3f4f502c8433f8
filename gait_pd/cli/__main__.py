import sys

from gait_pd.cli.main import main

sys.exit(main())
