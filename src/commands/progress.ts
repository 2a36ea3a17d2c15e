import type { SingleBar } from 'cli-progress';
import type { Progress } from '../base/progress.js';
import { duration, figure } from '../base/wording.js';

/** Plain lines come soon at first, and then ever more seldom. */
const PLAIN_LINE_MS = { first: 5000, most: 60_000 };
/** The pace is taken over this long, since files often run from easy queries to hard ones. */
const PACE_MS = 10_000;

/** A bar on a terminal, and elsewhere an occasional plain line. */
export class ProgressDisplay {
  private history: (Progress & { at: number })[] = [];
  private lastLine = performance.now();
  private pause = PLAIN_LINE_MS.first;

  private constructor(
    private readonly stream: NodeJS.WriteStream,
    private readonly bar?: SingleBar,
  ) {}

  /** `alone` is false if the report goes to the same terminal, where a bar would garble it. */
  static async on(stream: NodeJS.WriteStream, alone: boolean): Promise<ProgressDisplay> {
    if (!stream.isTTY || !alone) return new ProgressDisplay(stream);
    const { SingleBar, Presets } = await import('cli-progress');
    const options = { stream, format: '{bar} {words}', barsize: 20, clearOnComplete: true, linewrap: true };
    return new ProgressDisplay(stream, new SingleBar(options, Presets.shades_classic));
  }

  readonly show = (progress: Progress): void => {
    const at = performance.now();
    const last = this.history.at(-1);
    if (last?.unit !== progress.unit) this.history = [];
    else if (at - last.at < 100) return;
    this.history.push({ ...progress, at });
    if (this.history.length > 2 && at - this.history[1].at > PACE_MS) this.history.shift();

    const { unit, done, total } = progress;
    const pace = (1000 * (done - this.history[0].done)) / (at - this.history[0].at);
    const words = [
      `${figure(done)}${total >= done ? ` of ${figure(total)}` : ''} ${unit}`,
      ...(pace > 0 ? [`${figure(pace)}/s`] : []),
      ...(pace > 0 && total >= done ? [`${duration((total - done) / pace)} left`] : []),
    ].join(', ');
    if (this.bar) {
      const permille = Math.round((1000 * done) / total) || 0;
      if (this.bar.isActive) this.bar.update(permille, { words });
      else this.bar.start(1000, permille, { words });
    } else if (at - this.lastLine > this.pause) {
      this.say(words);
      this.lastLine = at;
      this.pause = Math.min(2 * this.pause, PLAIN_LINE_MS.most);
    }
  };

  say(line: string): void {
    this.stop();
    this.stream.write(`${line}\n`);
  }

  stop(): void {
    this.bar?.stop();
  }
}
