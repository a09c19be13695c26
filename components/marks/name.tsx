const FITS_ANYWHERE = 20;
const TAIL = 8;

/** A name on one line. One that is too long loses its middle, since names that begin alike differ at the end. */
export function Name({ children: name, className = "" }: { children: string; className?: string }) {
  if (name.length <= FITS_ANYWHERE) return <span className={`block truncate ${className}`}>{name}</span>;
  return (
    <span className={`relative block min-w-0 ${className}`}>
      <span className="sr-only">{name}</span>
      <span
        aria-hidden
        data-head={name.slice(0, -TAIL)}
        data-tail={name.slice(-TAIL)}
        className="flex whitespace-pre before:overflow-hidden before:text-ellipsis before:content-[attr(data-head)] after:content-[attr(data-tail)]"
      />
    </span>
  );
}
