/** Simulated training runs whose truth is known. Nothing here is real data. */

export interface Random {
  uniform(): number;
  normal(): number;
}

/** Mulberry32, seeded by a name so that adding a row to the benchmark changes no other row. */
export function seededRandom(name: string): Random {
  let state = [...name].reduce(
    (hash, letter) => Math.imul(hash ^ letter.charCodeAt(0), 16777619),
    2166136261,
  );
  const uniform = () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return (((mixed ^ (mixed >>> 14)) >>> 0) + 0.5) / 2 ** 32;
  };
  return { uniform, normal: () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform()) };
}

/** The in-domain score by share of training done, and two OOD scores by in-domain score. */
const SHAPES = {
  saturating: {
    x: (u: number) => 0.5 + 0.38 * (1 - Math.exp(-4 * u)),
    a: (x: number) => 0.5 + 0.3 / (1 + Math.exp(-25 * (x - 0.75))),
    b: (x: number) => 0.45 + 1.6 * (x - 0.5) ** 2,
  },
  steady: {
    x: (u: number) => 0.4 + 0.45 * u,
    a: (x: number) => 0.1 + 0.8 * x,
    b: (x: number) => 0.6 - 2 * (x - 0.7) ** 2,
  },
  // Two cuts of the learning rate, each followed by a jump.
  stepped: {
    x: (u: number) => 0.3 + 0.3 * (1 - Math.exp(-12 * u)) + (u > 0.35 ? 0.12 : 0) + (u > 0.7 ? 0.04 : 0),
    a: (x: number) => 0.9 * x - 0.1,
    b: (x: number) => 0.05 + 0.9 * x ** 3,
  },
  overfitting: {
    x: (u: number) => 0.5 + 0.38 * (1 - Math.exp(-8 * u)) - 0.12 * u * u,
    a: (x: number) => 0.2 + 0.7 * x * x,
    b: (x: number) => 0.4 + 0.2 * Math.tanh(8 * (x - 0.7)),
  },
  // An untrained model at step 0, far below every other checkpoint.
  untrained: {
    x: (u: number) => (u === 0 ? 0.1 : 0.8 + 0.15 * (1 - Math.exp(-5 * u))),
    a: (x: number) => 0.1 + 0.8 * x ** 6,
    b: (x: number) => 0.1 + 0.6 / (1 + Math.exp(-30 * (x - 0.9))),
  },
};

export interface Scenario {
  n: number;
  /** The AR(1) coefficient of all noise, and the correlation between the two sets' noise. */
  phi?: number;
  rho?: number;
  shape?: keyof typeof SHAPES;
  /** The share of each set's noise variance that is independent, as evaluation noise is. */
  white?: number;
  /** If set, rho lies wholly in the slow part of the noise. */
  slowOnly?: boolean;
  /** How many times smaller the noise is at the end than at the start. */
  shrink?: number;
  /** The SD of the in-domain score's real wobble, which the sets follow, and of error in measuring it. */
  wobble?: number;
  idNoise?: number;
  /** The SD of the sets' noise. */
  noise?: number;
  heavyTails?: boolean;
  /** How far all sets fall at one checkpoint, a third of the way in. */
  glitch?: number;
  spacing?: 'log' | 'random';
  /** How much faster than usual the run trains. */
  pace?: number;
}

export interface SimulatedRun {
  x: number[];
  a: number[];
  b: number[];
}

/** `more` holds further sets, for claims. Their noise is correlated with the first set's by rho too. */
export function simulateRun(
  scenario: Scenario,
  random: Random,
  moreSets = 0,
): SimulatedRun & { more: number[][] } {
  const { n, phi = 0, rho = 0, white = 0, shrink = 1, wobble = 0.01, idNoise = 0, noise = 0.02 } = scenario;
  const shape = SHAPES[scenario.shape ?? 'saturating'];
  const times = checkpointTimes(scenario, random);
  // Student's t on 4 degrees of freedom, scaled to variance 1.
  const shock = () =>
    scenario.heavyTails
      ? random.normal() / Math.sqrt(-Math.log(random.uniform() * random.uniform()))
      : random.normal();
  const drift = () => {
    let value = shock();
    return times.map((u, i) => {
      const kept = i === 0 ? 1 : phi ** ((u - times[i - 1]) * (n - 1));
      return (value = kept * value + Math.sqrt(1 - kept * kept) * shock());
    });
  };
  const mix = (first: number[], second: number[], share: number) =>
    first.map((value, i) => share * value + Math.sqrt(1 - share * share) * second[i]);
  const jitter = () => times.map(shock);
  const [slowA, fastA] = [drift(), jitter()];
  const alike = () => {
    const slow = mix(slowA, drift(), scenario.slowOnly ? rho / (1 - white) : rho);
    return mix(mix(fastA, jitter(), scenario.slowOnly ? 0 : rho), slow, Math.sqrt(white));
  };

  const size = times.map((u) => shrink ** (0.5 - u));
  const x = drift().map((value, i) => shape.x(times[i] * (scenario.pace ?? 1)) + wobble * size[i] * value);
  const score = (curve: (x: number) => number, errors: number[]) =>
    x.map(
      (value, i) =>
        curve(value) + noise * size[i] * errors[i] - (i === Math.floor(n / 3) ? (scenario.glitch ?? 0) : 0),
    );
  return {
    x: x.map((value) => value + idNoise * random.normal()),
    a: score(shape.a, mix(fastA, slowA, Math.sqrt(white))),
    b: score(shape.b, alike()),
    more: Array.from({ length: moreSets }, (_, i) => score(i % 2 ? shape.b : shape.a, alike())),
  };
}

function checkpointTimes({ n, spacing }: Scenario, random: Random): number[] {
  const even = Array.from({ length: n }, (_, i) => i / (n - 1));
  if (spacing === 'log') return even.map((u) => (100 ** u - 1) / 99);
  return spacing === 'random' ? even.map(() => random.uniform()).sort((p, q) => p - q) : even;
}

export interface TableScenario {
  n: number;
  rho?: number;
  /** How many times noisier the worst models are than the best. */
  fan?: number;
  /** Makes each model this many seeds, with seed noise half the size of the configuration's own. */
  copies?: number;
}

/** Independent models, most of them good, as in a leaderboard. */
export function simulateTable({ n, rho = 0, fan = 1, copies }: TableScenario, random: Random): SimulatedRun {
  if (copies) {
    const { x, a, b } = simulateTable({ n: n / copies, rho, fan }, random);
    const seeds = (values: number[], noise: number) =>
      values.flatMap((value) => Array.from({ length: copies }, () => value + noise * random.normal()));
    return { x: seeds(x, 0.002), a: seeds(a, 0.01), b: seeds(b, 0.01) };
  }
  const table: SimulatedRun = { x: [], a: [], b: [] };
  for (let i = 0; i < n; i++) {
    const quality = Math.sqrt(random.uniform());
    const x = 0.5 + 0.38 * quality;
    const size = 0.02 * fan ** (0.5 - quality);
    const shared = random.normal();
    table.x.push(x);
    table.a.push(SHAPES.saturating.a(x) + size * shared);
    table.b.push(SHAPES.saturating.b(x) + size * (rho * shared + Math.sqrt(1 - rho * rho) * random.normal()));
  }
  return table;
}
