import { useSearchParams } from 'wouter';

/** Filters live in the address, so a reload or a link keeps them. An unset one is empty. */
export function useFilters<Name extends string>(
  ...names: Name[]
): [Record<Name, string>, (changes: Partial<Record<Name, string>>) => void] {
  const [search, setSearch] = useSearchParams();
  const filters = Object.fromEntries(names.map((name) => [name, search.get(name) ?? ''])) as Record<
    Name,
    string
  >;
  const change = (changes: Partial<Record<Name, string>>): void => {
    const given = Object.entries<string>({ ...filters, ...changes }).filter(([, value]) => value);
    setSearch(new URLSearchParams(given), { replace: true });
  };
  return [filters, change];
}
