import { Icon } from "@/components/widgets/icon";
import { Tooltip } from "@/components/widgets/tooltip";
import type { Account } from "@/lib/view/viewer";

/** A plain form, since the server answers with a page of its own. */
export function SignOut({ account: { name } }: { account: Account }) {
  const label = name ? `Sign out ${name}` : "Sign out";
  return (
    <form method="post" action="/auth/sign-out" className="flex">
      <Tooltip text={label}>
        <button type="submit" aria-label={label} className="button w-8 px-0 text-muted">
          <Icon name="leave" />
        </button>
      </Tooltip>
    </form>
  );
}
