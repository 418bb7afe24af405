/** The part of jStat that is used here. The package ships no types. */
declare module 'jstat' {
  const jStat: {
    normal: {
      cdf(x: number, mean: number, sd: number): number;
      inv(p: number, mean: number, sd: number): number;
    };
    studentt: { inv(p: number, df: number): number };
    chisquare: { cdf(x: number, df: number): number };
    combinationln(n: number, k: number): number;
    ibeta(x: number, a: number, b: number): number;
  };
  export default jStat;
}
