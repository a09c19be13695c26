import { textAt } from "@/lib/model/kube";
import type { Route } from "@/server/base/connections/dial";
import { Http2Connection } from "./http2-connection";
import type { Answer, Question } from "./transport";

/** Others may fill a new connection first, but not without end. */
const MOST_OPENED_FOR_ONE = 32;

/** Hundreds of watches share a connection, as they do in client-go. More are opened as the server's limit requires. */
export class Http2 {
  readonly #connections = new Set<Http2Connection>();
  #opening: Promise<void> | undefined;
  #route: Route | undefined;
  #isSpoken = true;

  /** Nothing: the server speaks only HTTP/1.1. */
  async get(question: Question, mayRepeat = true): Promise<Answer | undefined> {
    this.#retireIfRenewed(question);
    for (let opened = 0; this.#isSpoken; opened++) {
      question.signal.throwIfAborted();
      const connection = [...this.#connections].find(({ hasRoom }) => hasRoom);
      if (connection)
        return connection.get(question).catch((error: unknown) => {
          // The server may send a connection away just as it is used.
          if (mayRepeat && textAt(error, "code") === "ECONNRESET") return this.get(question, false);
          throw error;
        });
      if (opened >= MOST_OPENED_FOR_ONE) throw new Error("The server takes no more requests.");
      await (this.#opening ??= this.#open(question).finally(() => (this.#opening = undefined)));
    }
    return undefined;
  }

  disconnect(): void {
    for (const connection of this.#connections) connection.destroy();
    this.#isSpoken = true;
  }

  async #open(question: Question): Promise<void> {
    const connection = new Http2Connection(question, () => this.#connections.delete(connection));
    this.#connections.add(connection);
    this.#isSpoken = await connection.opened;
    if (!this.#isSpoken) connection.destroy();
  }

  /** A client certificate belongs to the connection, where a token belongs to the request. */
  #retireIfRenewed({ route }: Question): void {
    if (this.#route === route) return;
    this.#route = route;
    for (const connection of this.#connections) connection.retire();
  }
}
