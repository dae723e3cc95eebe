# SPDX-License-Identifier: GPL-2.0-or-later
"""python_dir.py PREFIX: prints where this Python looks for packages under PREFIX.

On Debian, sysconfig's schemes give the wrong directory for both /usr and /usr/local.
"""

import site
import sys
import sysconfig

prefix = sys.argv[1].rstrip("/")
searched = [path for path in site.getsitepackages() if path.startswith(f"{prefix}/lib/")]
print(searched[0] if searched else sysconfig.get_path("purelib", "posix_prefix", {"base": prefix}))
