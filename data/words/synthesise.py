"""Makes the sounds in this folder. It needs the program flite."""

import subprocess
from pathlib import Path

from gak.datasets.readers.sound import hear
from gak.sound.files import wav_bytes
from gak.sound.spectra import RATE

HERE = Path(__file__).parent
PACES = {"slt": 1.0, "rms": 1.0, "awb": 1.15, "kal16": 0.9}  # by voice. More is slower.
SAMPLES = {
    "slow_maybe": ("maybe", "rms", 1.6),
    "quick_yes": ("yes", "slt", 0.7),
    "orchestra": ("orchestra", "awb", 1.0),
}


def say(word: str, voice: str, pace: float, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    stretch = f"duration_stretch={pace}"
    subprocess.run(
        ["flite", "-voice", voice, "--setf", stretch, "-t", word, "-o", path], check=True
    )
    path.write_bytes(wav_bytes(hear(path.read_bytes()).samples, RATE))


if __name__ == "__main__":
    for word in ("yes", "no", "maybe"):
        for voice, pace in PACES.items():
            say(word, voice, pace, HERE / "examples" / word / f"{voice}.wav")
    for name, (word, voice, pace) in SAMPLES.items():
        say(word, voice, pace, HERE / "samples" / f"{name}.wav")
