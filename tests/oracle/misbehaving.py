"""A ridge program with one vice, named on its command line. It has no third-party imports."""

import json
import os
import subprocess
import sys
import time

if __name__ == "__main__":
    vice, answers, pids = sys.argv[1:]
    with open(answers) as file:
        truths = json.load(file)
    started = [os.getpid()]
    if vice.startswith("orphan"):
        started.append(subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"]).pid)
    with open(pids, "a") as file:
        print(*started, file=file)
    if vice == "banner":
        print("\x1b[31mwelcome")
    if vice == "deaf":
        time.sleep(600)
    for line in sys.stdin:
        id = json.loads(line)["id"]
        reply = {"id": id, "outputs": truths.get(id, {"coef": [0]})}
        match vice if id == next(iter(truths)) else vice + " later":
            case "hang":
                time.sleep(600)
            case "exit" | "orphan and exit":
                sys.exit("out of cheese")
            case "tire later":
                sys.exit(3)
            case "kill":
                os.kill(os.getpid(), 9)
            case "wrong id":
                reply["id"] = "another"
            case "two kinds":
                reply["error"] = "also"
            case "error":
                reply = {"id": id, "error": "singular"}
            case "flood stderr":
                sys.stderr.write("x" * 5_000_000)
            case "endless line":
                while True:
                    sys.stdout.write("x" * 2**20)
            case "endless noise":
                while True:
                    print("again")
        print(json.dumps(reply), end="" if vice == "one shot" else "\r\n\n", flush=True)
        if vice == "one shot":
            break
    if vice == "linger":
        time.sleep(600)
