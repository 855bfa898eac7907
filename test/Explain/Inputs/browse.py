"""Prints facts about a report's layout in headless Chromium, then its text."""

import html
import os
import pathlib
import re
import subprocess
import sys

# The report allows no script, so a page around it does the measuring.
PROBE = """<!DOCTYPE html><pre></pre>
<iframe src="%s" width=1000 height=800></iframe>
<script>
onload = () => {
  const page = frames[0].document;
  const all = selector => [...page.querySelectorAll(selector)];
  const unpainted = all(".panel, .plane td:not(.gap)").filter(cell =>
    getComputedStyle(cell).backgroundColor == "rgba(0, 0, 0, 0)");
  document.querySelector("pre").textContent = `
    statements: ${all("section[id]").length}
    matrices: ${all(".matrix").length}
    foreign elements: ${all("img, script, link, [src]").length}
    too wide: ${page.documentElement.scrollWidth > frames[0].innerWidth}
    unpainted owners: ${unpainted.length}
    ${page.body.innerText}`;
};
</script>"""

report = pathlib.Path(sys.argv[1]).resolve()
probe = report.with_name("probe.html")
probe.write_text(PROBE % report.name)
command = [
    "chromium", "--headless", "--disable-gpu", "--disable-quic",
    "--no-first-run", "--disable-background-networking",
    "--disable-component-update", "--disable-sync",
    f"--user-data-dir={report.with_name('profile')}",
    "--allow-file-access-from-files", "--dump-dom", probe.as_uri()]
if os.geteuid() == 0:
    command.append("--no-sandbox")
dom = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8",
                     check=True, timeout=300).stdout
text = html.unescape(re.search("<pre>(.*?)</pre>", dom, re.DOTALL)[1])
sys.stdout.buffer.write(text.encode())
