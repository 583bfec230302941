<?php
namespace App;

const RETRIES = 3;

class Mailer
{
    const PORT = 25;
    private string $host = 'localhost';

    #[Pure]
    public function send(string $to): bool
    {
        $sent = mail($to, "Hi $to", $this->host);
        return ($sent);
    }
}

function helper() { return 1; }
enum State { case Open; }
