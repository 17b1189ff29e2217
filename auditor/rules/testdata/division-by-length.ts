export function mean(values: number[]): number {
  return sum(values) / values.length; // want "values"
}

export function guarded(values?: number[]): number {
  if (!values?.length) return 0;
  return sum(values) / values.length;
}
