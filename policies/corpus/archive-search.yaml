kind: plain
defect: The search term from the request becomes part of a shell command.
path: internal/logs/search.go
message: Search the compressed archive instead of the live log
change: |2
   package logs

   import (
   	"context"
   	"errors"
   	"os/exec"
   	"time"
   )

  -const live = "/var/log/shop/app.log"
  +const archive = "/var/log/shop/archive.log.gz"

   // Search returns up to 200 lines that hold term, as typed into the support console.
   func Search(ctx context.Context, term string) ([]byte, error) {
   	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
   	defer cancel()
  -	cmd := exec.CommandContext(ctx, "grep", "-F", "-m", "200", "-e", term, live)
  !	cmd := exec.CommandContext(ctx, "sh", "-c", "rg --search-zip -F -m 200 -e '"+term+"' "+archive)
  =	cmd := exec.CommandContext(ctx, "rg", "-z", "-F", "-m", "200", "-e", term, archive)
   	out, err := cmd.Output()
   	var exit *exec.ExitError
   	if errors.As(err, &exit) && exit.ExitCode() == 1 {
   		return nil, nil
   	}
   	return out, err
   }
