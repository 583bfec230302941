export interface User {
  id: string;
  greet(name: string): void;
}

export type Result<T> =
  | { ok: true; value: T }
  | { ok: false };

export enum Role {
  Admin,
  Guest,
}

export function find(id: string): User;
export function find(id: number): User;
export function find(id: unknown): User {
  return <User>lookup(id);
}

@Controller("users")
export class UsersController<T> {
  @Input() limit = 10;

  constructor(private readonly service: Service) {}

  @Get(":id")
  // Cached by the proxy.
  @UseGuards(Auth)
  async show(
    @Param("id") id: string,
  ): Promise<User> {
    return this.service.find(id);
  }
}

export abstract class Repository {
  abstract count(): number;
}

namespace Legacy.Users {
  export const convert = <T,>(value: T): T => value;
}

export default async () => {
  await start();
};
