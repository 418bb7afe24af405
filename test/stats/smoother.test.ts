import { expect, test } from 'vitest';
import { fitSet } from '../../src/stats/partial/fit';
import { a, b, controlOf, estimateOf, x } from './example';

// Each row: SciPy's pearsonr, spearmanr and kendalltau of the residuals, and the first fitted value of a.
test.each([
  ['pyGAM LinearGAM(s(0))', {}, [0.682165524, 0.667166979, 0.474358974, 0.263278467]],
  ['pyGAM LinearGAM(s(0, lam=10))', { lambda: 10 }, [0.690141358, 0.656472795, 0.466666667, 0.256543173]],
  ['pyGAM gridsearch()', { lambda: 'gcv' }, [0.701660818, 0.673921201, 0.48974359, 0.249262376]],
  ['scikit-learn Ridge(1)', { regressor: 'ridge' }, [0.850036828, 0.845778612, 0.674358974, 0.221926555]],
] as const)('matches %s', (_, options, expected) => {
  (['pearson', 'spearman', 'kendall'] as const).forEach((method, i) => {
    expect(estimateOf({ x, a, b }, { ...options, method }).partial).toBeCloseTo(expected[i], 6);
  });
  expect(controlOf(x, options).smoother(Float64Array.from(a)).fitted()[0]).toBeCloseTo(expected[3], 6);
});

test("the GAM's degrees of freedom match pyGAM's edof", () => {
  expect(controlOf(x).smoother(Float64Array.from(a)).edf).toBeCloseTo(8.028432267, 5);
});

test("the line matches pingouin's partial_corr, and the raw value SciPy's pearsonr", () => {
  const { partial, raw } = estimateOf({ x, a, b }, { regressor: 'linear' });
  expect(partial).toBeCloseTo(0.8693620416803136, 10);
  expect(raw).toBeCloseTo(-0.5497469446812334, 10);
});

test('a huge penalty gives the line, and none at all still gives a fit', () => {
  expect(estimateOf({ x, a, b }, { lambda: 1e30 }).partial).toBeCloseTo(0.8693620416803136, 3);
  expect(fitSet(controlOf(x, { lambda: 0 }), a).explained).toBeGreaterThan(0.99);
});

// The expected value is the definition: the squares of the series less its fitted values.
test.each([{}, { lambda: 0 }, { lambda: 1e30 }, { regressor: 'linear' }, { regressor: 'ridge' }] as const)(
  'the sum of squares is that of the residuals, with %o',
  (options) => {
    const y = Float64Array.from(a);
    const { fitted, squaresLeft } = controlOf(x, options).smoother(y);
    const expected = fitted().reduce((total, value, row) => total + (y[row] - value) ** 2, 0);
    expect(squaresLeft).toBeCloseTo(expected, 10);
  },
);
