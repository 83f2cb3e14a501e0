/** Keeping requests in step with a user who is faster than the server. */

/** One call runs at a time. Of those made meanwhile, only the last follows it. */
export function latest<Arguments extends unknown[]>(task: (...given: Arguments) => Promise<void>) {
  let waiting: Arguments | null = null;
  let running: Promise<void> | null = null;

  async function drain(): Promise<void> {
    try {
      while (waiting) {
        const given = waiting;
        waiting = null;
        await task(...given).catch((error) => {
          if (!waiting) throw error; // Otherwise it is of something that has been replaced.
        });
      }
    } finally {
      running = null;
    }
  }

  return (...given: Arguments): Promise<void> => {
    waiting = given;
    running ??= drain();
    return running;
  };
}

/** Each call cancels the work that was given the last one's controller. */
export function superseding(): () => AbortController {
  let current: AbortController | undefined;
  return () => {
    current?.abort();
    current = new AbortController();
    return current;
  };
}
