const isPlain = (value: unknown) => typeof value === 'object' && value !== null && !Array.isArray(value);

export function mergeDeep(base: any, changes: any): any {
  const merged = Object.entries(changes).map(([key, value]) => [
    key,
    isPlain(value) ? mergeDeep(base[key] ?? {}, value) : value,
  ]);
  return { ...base, ...Object.fromEntries(merged) };
}
