package server

const (
	DefaultPort = 8080
	maxBody     = 1 << 20
)

var ErrClosed = errors.New("closed }")

// Server answers requests.
type Server struct {
	Addr string
}

type Handler interface {
	Serve(ctx context.Context) error
}

// Close stops the server.
func (s *Server) Close() error {
	var once sync.Once
	return s.listener.Close()
}

func (c Cache[K, V]) Close() error { return nil }

func New[T any](
	addr string,
) (*Server, error) {
	return &Server{Addr: `{`}, nil
}
