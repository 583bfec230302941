type Props = { count: number };

export const Badge: React.FC<Props> = memo(({ count }) => {
  return <span className="badge">{count > 99 ? "99+" : count}</span>;
});
