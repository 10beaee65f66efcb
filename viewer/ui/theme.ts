const STORAGE_KEY = 'relicmesh-theme';

/** Light or dark: the system's, until the user chooses. */
export class Theme {
  readonly #systemIsDark = matchMedia('(prefers-color-scheme: dark)');
  #chosen = withStorage((storage) => storage.getItem(STORAGE_KEY));

  constructor(private readonly onChange: () => void) {
    this.#systemIsDark.addEventListener('change', () => this.apply());
  }

  apply(): void {
    document.documentElement.dataset.theme = this.#chosen ?? (this.#systemIsDark.matches ? 'dark' : 'light');
    this.onChange();
  }

  toggle(): void {
    const theme = document.documentElement.dataset.theme === 'dark' ? 'light' : 'dark';
    this.#chosen = theme;
    withStorage((storage) => storage.setItem(STORAGE_KEY, theme));
    this.apply();
  }
}

/** Where storage is blocked, a choice lasts as long as the page. */
function withStorage<Result>(work: (storage: Storage) => Result): Result | undefined {
  try {
    return work(localStorage);
  } catch {
    return undefined;
  }
}
