"""Starts TensorBoard's Rust loader, notes what the load cost, and then asks what it holds."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import grpc
from tensorboard.data.proto import data_provider_pb2, data_provider_pb2_grpc
from tensorboard_data_server import server_binary


def cost_so_far(pid: int, started: float) -> dict[str, float]:
    seconds = time.perf_counter() - started
    user, system = Path(f"/proc/{pid}/stat").read_text().split()[13:15]
    kibibytes = Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]
    return {
        "seconds": seconds,
        "cpuSeconds": (int(user) + int(system)) / os.sysconf("SC_CLK_TCK"),
        "megabytes": int(kibibytes) * 1024 / 1e6,
    }


def totals(port: int) -> dict[str, float]:
    request = data_provider_pb2.ReadScalarsRequest()
    request.plugin_filter.plugin_name = "scalars"
    request.downsample.num_points = 2**31
    options = [("grpc.max_receive_message_length", -1), ("grpc.enable_http_proxy", 0)]
    with grpc.insecure_channel(f"127.0.0.1:{port}", options) as channel:
        answer = data_provider_pb2_grpc.TensorBoardDataProviderStub(channel).ReadScalars(request)
    result: dict[str, float] = {}
    for run in answer.runs:
        for tag in run.tags:
            result[f"{run.run_name} {tag.tag_name} count"] = len(tag.data.value)
            result[f"{run.run_name} {tag.tag_name} sum"] = sum(tag.data.value)
    return result


def load(folder: str, flags: list[str], port_file: Path) -> dict[str, dict[str, float]]:
    command = [
        server_binary(),
        f"--logdir={folder}",
        f"--port-file={port_file}",
        *["--host=127.0.0.1", "--port=0", "--reload=once", "--samples-per-plugin=scalars=all"],
        *["--verbose", "--die-after-stdin", *flags],
    ]
    started = time.perf_counter()
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            if not any("Finished load cycle" in line for line in server.stderr or []):
                raise RuntimeError("The loader ended before it had read the logs.")
            cost = cost_so_far(server.pid, started)
            return {"cost": cost, "totals": totals(int(port_file.read_text()))}
        finally:
            server.kill()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print(json.dumps(load(sys.argv[1], sys.argv[2:], Path(scratch, "port"))))
