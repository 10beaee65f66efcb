// The limits within which a game's source is read, whatever it holds.

/** Thrown to end a trace. What it found so far is kept. */
export const OUT_OF_STEPS = new RangeError('The trace ran out of steps.');

const STEPS_OF_PROGRAM = 3_000_000;
const STEPS_OF_GAME = 6_000_000;
/** 50,000 lines have about 500,000. */
const MOST_TOKENS = 1_500_000;
const STEPS_BETWEEN_CLOCKS = 2048;
/** Kept for turning the findings into looks. */
const SPARE_MILLISECONDS = 500;

export class Budget {
  spent = 0;
  readonly #timeLeft: () => number;
  #limit = STEPS_OF_PROGRAM;
  #nextCheck = 0;
  #tokens = 0;
  #nextTokenCheck = 0;
  #canParse = true;

  constructor(timeLeft: () => number) {
    this.#timeLeft = timeLeft;
  }

  get canParse(): boolean {
    return this.#canParse;
  }

  /** One program that is too long leaves steps for the others. */
  startProgram(): void {
    this.#limit = Math.min(this.spent + STEPS_OF_PROGRAM, STEPS_OF_GAME);
  }

  spend(steps: number): void {
    this.spent += steps;
    if (this.spent < this.#nextCheck) return;
    if (this.spent > this.#limit || this.#timeLeft() <= SPARE_MILLISECONDS) throw OUT_OF_STEPS;
    this.#nextCheck = this.spent + STEPS_BETWEEN_CLOCKS;
  }

  readonly mayParse = (tokens: number): boolean => {
    this.#tokens += tokens;
    if (this.#canParse && this.#tokens >= this.#nextTokenCheck) {
      this.#canParse = this.#tokens <= MOST_TOKENS && this.#timeLeft() > SPARE_MILLISECONDS;
      this.#nextTokenCheck = this.#tokens + STEPS_BETWEEN_CLOCKS;
    }
    return this.#canParse;
  };
}
