import { Store } from '../ui/store.js';

export type Theme = 'system' | 'light' | 'dark';

const KEY = 'countersign.theme';

export const theme = new Store((localStorage.getItem(KEY) ?? 'system') as Theme);

export function applyTheme(): void {
  document.documentElement.dataset.theme = theme.get();
}

theme.subscribe(() => {
  localStorage.setItem(KEY, theme.get());
  applyTheme();
});
