import { InputError } from "../../base/errors.ts";
import { sum } from "../../base/numbers.ts";

/** US dollars: one video of the dearest hosted model at its defaults, or 16 of the cheapest. */
export const DEFAULT_SPEND_LIMIT = 0.5;

/** What a connection may spend. No recipe holds these, so no file can change them. */
export interface SpendOptions {
  /** The most US dollars that hosted jobs may cost over this connection's life. Default: 0.50. */
  readonly spendLimit?: number;
  /** Sends a hosted job once more if an earlier run may have paid for it and it is lost. */
  readonly payAgain?: boolean;
}

/** A sum of prices without the binary error that would put 0.1 + 0.2 over a limit of 0.3. */
export function totalPrice(prices: readonly number[]): number {
  return Math.round(sum(prices) * 1e6) / 1e6;
}

/** A price as `$0.03`, or as `$0.069` where cents would round it. */
export function dollars(amount: number): string {
  return `$${amount.toFixed(3).replace(/0$/, "")}`;
}

/** Counts what the jobs of one connection may have cost, and stops at its limit. */
export class Budget {
  readonly limit: number;
  readonly #payAgain: boolean;
  readonly #charged = new Set<string>();
  #spent = 0;

  constructor({ spendLimit = DEFAULT_SPEND_LIMIT, payAgain = false }: SpendOptions) {
    if (!Number.isFinite(spendLimit) || spendLimit < 0) {
      throw new InputError(
        "The spending limit (--spend-limit) must be a number of US dollars, such as 2 or 0.25.",
      );
    }
    this.limit = spendLimit;
    this.#payAgain = payAgain;
  }

  get spent(): number {
    return this.#spent;
  }

  get left(): number {
    return totalPrice([this.limit, -this.#spent]);
  }

  /** Whether the user asked for a lost job again. That holds once, not for its next loss too. */
  mayRepeat(key: string): boolean {
    return this.#payAgain && !this.#charged.has(key);
  }

  /** Counts a job before it is sent. Returns the refund, for a job that proves not to be billed. */
  charge(key: string, label: string, price: number): () => void {
    if (price > this.left) {
      throw new InputError(
        `The ${label} job costs about ${dollars(price)}, and the spending limit of ` +
          `${dollars(this.limit)} leaves ${dollars(this.left)}, so it was not sent. Run again ` +
          "with a higher --spend-limit (in code, spendLimit). Finished videos are cached, and free.",
      );
    }
    this.#spent = totalPrice([this.#spent, price]);
    this.#charged.add(key);
    return () => {
      this.#spent = totalPrice([this.#spent, -price]);
      this.#charged.delete(key);
    };
  }
}
