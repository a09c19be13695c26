import type { Report } from "@/lib/model/report";

/** Answers the routes that take `at`. It learns of each new Report through `Engine.subscribe`. */
export interface History {
  /** Undefined when Wavegate was not watching then. */
  reportAt(at: number, root: string | undefined): Promise<Report | undefined>;
  /** Trouble to show on the screen, such as a full disk. */
  notices(): string[];
}
