package topic

import (
	"reflect"
	"testing"
)

// A field that is added to a record, and that CloneRecord does not copy, fails this test.
func TestACloneSharesNothing(t *testing.T) {
	record := new(Record)
	fill(reflect.ValueOf(record).Elem())
	clone := CloneRecord(record)
	if !reflect.DeepEqual(record, clone) {
		t.Fatalf("the clone is %+v, want %+v", clone, record)
	}
	reportShared(t, "Record", reflect.ValueOf(record), reflect.ValueOf(clone))
}

// fill gives each exported pointer, slice and map under v something to hold.
func fill(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem())
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0))
	case reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() {
				fill(value)
			}
		}
	}
}

func reportShared(t *testing.T, name string, a, b reflect.Value) {
	kind := a.Kind()
	if (kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map) && a.Pointer() == b.Pointer() {
		t.Errorf("the clone shares %s", name)
	}
	switch kind {
	case reflect.Pointer:
		reportShared(t, name, a.Elem(), b.Elem())
	case reflect.Slice:
		reportShared(t, name, a.Index(0), b.Index(0))
	case reflect.Struct:
		for field, value := range a.Fields() {
			if field.IsExported() {
				reportShared(t, name+"."+field.Name, value, b.FieldByIndex(field.Index))
			}
		}
	}
}
