package load

import "testing"

func TestWithoutCredentials(t *testing.T) {
	for address, want := range map[string]string{
		"https://ann:p@ss@shop.example/@ann?q=a@b":                  "https://shop.example/@ann?q=a@b",
		"https://ann:100%@shop.example":                             "https://shop.example",
		"https://shop.example/?page=2&API_KEY=x&keyword=tin#/mugs":  "https://shop.example/?page=2&keyword=tin#/mugs",
		"https://shop.example/a;jsessionid=x?X-Amz-Signature=x":     "https://shop.example/a",
		"https://shop.example/#access_token=x":                      "https://shop.example/",
		"https://shop.example/?author=ann&sort%5Bby%5D=price#token": "https://shop.example/?author=ann&sort%5Bby%5D=price#token",
	} {
		if got := WithoutCredentials(address); got != want {
			t.Errorf("%s: got %s, want %s", address, got, want)
		}
	}
}
