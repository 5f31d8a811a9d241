package fee

import "testing"

func TestTable(t *testing.T) {
	for name, row := range map[string][2]int{
		"hundred": {100, 3},
	} {
		t.Run(name, func(t *testing.T) {
			if Fee(row[0]) != row[1] {
				t.Fail()
			}
		})
	}
}

func TestFails(t *testing.T) {
	if Fee(100) != 2 {
		t.Error("<two> & \x1b[31mred")
	}
}

func TestSkipped(t *testing.T) { t.Skip("later") }
