package main

import (
	"fmt"
	"net"
	"net/http"
	"time"
)

// serve offers the rehearsal model and the rehearsal site on one port of this machine, until the process is ended.
// docs/tutorial.md uses both. Port 0 takes any free one.
func serve(port int) error {
	model, err := newModel()
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", port))
	if err != nil {
		return fmt.Errorf("%w; choose another port, as in `make rehearsal PORT=8766`", err)
	}
	address := "http://" + listener.Addr().String()
	routes := http.NewServeMux()
	routes.Handle("/v1/", model)
	routes.Handle("/", &site{address: address})

	_, err = fmt.Printf("The rehearsal model is at %[1]s/v1\nThe rehearsal site is at %[1]s\n"+
		"Both are scripted, cost nothing and keep nothing. Ctrl-C ends them.\n", address)
	if err != nil {
		return err
	}
	server := &http.Server{Handler: routes, ReadHeaderTimeout: time.Minute}
	return server.Serve(listener)
}
