const FITS_ANYWHERE = 20;
/** Such as the name of a CRD, which says most at its start. */
const DOMAIN = /\..*\./;
/** The last word, or the last letters of a long one. */
const TAIL = /(?<=[-._/])[^-._/]{2,10}$|.{6}$/u;

/** A name on one line. One that is too long loses its middle, since names that begin alike differ at the end. */
export function Name({ children: name, className = "" }: { children: string; className?: string }) {
  if (name.length <= FITS_ANYWHERE || DOMAIN.test(name))
    return <span className={`block truncate ${className}`}>{name}</span>;
  const tail = TAIL.exec(name)?.[0] ?? "";
  return (
    <span className={`relative block min-w-0 ${className}`}>
      <span className="sr-only">{name}</span>
      <span
        aria-hidden
        data-head={name.slice(0, name.length - tail.length)}
        data-tail={tail}
        className="flex whitespace-pre before:overflow-hidden before:text-ellipsis before:content-[attr(data-head)] after:content-[attr(data-tail)]"
      />
    </span>
  );
}
