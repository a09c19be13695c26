/** A fault in a set's templates or generators. Its message quotes no value. */
export class TemplateError extends Error {}

export class MissingKey extends TemplateError {}

/** The template may be fine for the controller, but Wavegate cannot tell what it gives. */
export class Unsupported extends TemplateError {}

export function fail(message: string): never {
  throw new TemplateError(message);
}

export function unsupported(what: string): never {
  throw new Unsupported(`Wavegate cannot work out ${what}`);
}
