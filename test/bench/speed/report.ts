import type { Cost } from './timing';

export type Target = { atLeast: number } | { atMost: number };

export function describeCost({ seconds, cpuSeconds, megabytes }: Cost) {
  return `${seconds.toFixed(2)} s (${cpuSeconds.toFixed(2)} s CPU), ${megabytes.toFixed(0)} MB`;
}

export function note(text: string) {
  console.log(`  ${text}`);
}

/** A miss is printed and is no failure, as timings vary with the machine. */
export function against(what: string, value: number, unit: string, target: Target) {
  const [met, bound] =
    'atLeast' in target
      ? [value >= target.atLeast, `at least ${target.atLeast}`]
      : [value <= target.atMost, `at most ${target.atMost}`];
  note(
    `${met ? 'met   ' : 'MISSED'} ${what}: ${Number(value.toPrecision(3))}${unit} (target: ${bound}${unit})`,
  );
}

export function againstPeer(name: string, us: Cost, them: Cost, speedUp: number) {
  note(`OOD Lens: ${describeCost(us)}`);
  note(`${name}: ${describeCost(them)}`);
  against("the peer's time over ours", them.seconds / us.seconds, '×', { atLeast: speedUp });
  against("our peak memory over the peer's", us.megabytes / them.megabytes, '×', { atMost: 1 });
}

/** Throws unless both sides hold the same names, with the same numbers. */
export function checkSame(us: Record<string, number>, them: Record<string, number>, tolerance: number) {
  const names = Object.keys(them);
  if (names.length === 0 || names.length !== Object.keys(us).length)
    throw new Error(`We gave ${Object.keys(us).length} numbers, and the peer ${names.length}.`);
  const wrong = names.find((name) => !(Math.abs(us[name] - them[name]) <= tolerance));
  if (wrong) throw new Error(`For ${wrong} we gave ${us[wrong]}, and the peer ${them[wrong]}.`);
  note(`All ${names.length} numbers equal the peer's, to ${tolerance}.`);
}
