// Whether the server that gave the page is still there.

const RETRY_MS = 1000;

interface Watcher {
  onLost(): void;
  onBack(): void;
}

const answers = (): Promise<boolean> =>
  fetch('.', { method: 'HEAD', cache: 'no-store' }).then(
    () => true,
    () => false,
  );

export class Connection {
  #isLost = false;

  constructor(private readonly watcher: Watcher) {}

  /** To be asked when something has failed. A server that is lost is waited for. */
  async isLost(): Promise<boolean> {
    if (await answers()) return false;
    if (!this.#isLost) this.#wait();
    this.watcher.onLost();
    return true;
  }

  async #wait(): Promise<void> {
    this.#isLost = true;
    do await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    while (!(await answers()));
    this.#isLost = false;
    this.watcher.onBack();
  }
}
